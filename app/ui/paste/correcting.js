/** The form in which a pasted conversation's title, roles and texts are corrected. */

import { byId, make } from "../dom.js";
import { ask } from "../python.js";
import { openDialog } from "../shell/dialog.js";
import { reportFailure } from "../shell/notices.js";
import { t } from "../words.js";
import { withdrawOffers } from "./placing.js";
import { replace } from "./records.js";

/** @import {PastedMessage} from "../protocol.js" */

/** @param {string} key */
export async function correct(key) {
  const record = await ask("paste_of", { key });
  const dialog = openDialog("correcting");
  const title = Object.assign(byId("paste-title", HTMLInputElement), { value: record.title });
  const fields = record.messages.map(fieldsOf);
  byId("corrections").append(...fields.flatMap(({ role, text }) => [role, text]));
  dialog.onsubmit = (event) => {
    event.preventDefault();
    const messages = fields
      .map(({ id, role, text }) => ({
        id,
        role: /** @type {PastedMessage["role"]} */ (role.value),
        text: text.value.toWellFormed(),
      }))
      .filter(({ text }) => text.trim());
    if (!messages.length) return byId("complaint").replaceChildren(t("paste.nothing_left"));
    // They would bring back the text as it was.
    withdrawOffers();
    const corrected = { ...record, title: title.value.toWellFormed(), messages };
    replace(key, corrected).then(() => dialog.close(), reportFailure);
  };
}

/**
 * @param {PastedMessage} message
 * @param {number} index
 */
function fieldsOf({ id, role, text }, index) {
  const number = index + 1;
  const roles = ["user", "assistant"].map((value) =>
    make("option", { value, selected: value === role }, t(`paste.${value}`)),
  );
  const rows = Math.min(16, text.split("\n").length + 1);
  const ariaLabel = t("paste.text", { number });
  return {
    id,
    role: make("select", { ariaLabel: t("paste.role", { number }) }, ...roles),
    text: make("textarea", { value: text, rows, dir: "auto", spellcheck: false, ariaLabel }),
  };
}
