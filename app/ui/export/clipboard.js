/** Copying a conversation or a message. */

import { ask } from "../python.js";
import { options } from "../settings.js";
import { dismiss, toast, warn } from "../shell/notices.js";
import { t } from "../words.js";

/**
 * @import {Options} from "../protocol.js"
 * @import {Part} from "../state.js"
 */

/**
 * @param {Part} part
 * @param {boolean} rich Whether to offer HTML, for mail and word processors, beside the Markdown.
 * @param {Partial<Options>} [overrides]
 */
export async function copy(part, rich, overrides) {
  dismiss("clipboard");
  const flavours = (rich ? ["text/plain", "text/html"] : ["text/plain"]).map((type) => {
    const text = ask("copy", {
      ...part,
      options: { ...options(), ...overrides },
      rich: type === "text/html",
    });
    return /** @type {const} */ ([type, text.then((content) => new Blob([content], { type }))]);
  });
  // The write begins within the click, as Safari demands, and the browser waits for the content.
  const written = (async () =>
    navigator.clipboard.write([new ClipboardItem(Object.fromEntries(flavours))]))();
  const accepted = written.then(
    () => true,
    () => false,
  );
  await Promise.all(flavours.map(([, content]) => content));
  if (await accepted) toast(t("copy.done"));
  else warn("clipboard", t("copy.refused"));
}
