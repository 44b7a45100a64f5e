/** The ways a paste arrives: anywhere outside a text field, in the first screen's box, or in the reader's. */

import { byId } from "../dom.js";
import { filesIn } from "../open/picking.js";
import { openFiles } from "../open/reading.js";
import { reportFailure, warn } from "../shell/notices.js";
import { state, watch } from "../state.js";
import { t } from "../words.js";
import { correct } from "./correcting.js";
import { paste } from "./placing.js";
import { isPasted } from "./records.js";

const FLAVOURS = ["text/html", "text/markdown", "text/plain"];

/** A paste may come before the page's words have. */
const translated = new Promise((resolve) => watch(["language"], () => resolve(null)));

export function setUp() {
  const first = byId("paste-box", HTMLTextAreaElement);
  const more = byId("paste-more", HTMLTextAreaElement);
  addEventListener("paste", (event) => {
    const { target, clipboardData } = event;
    const isElsewhere = target instanceof Element && target.closest("dialog, textarea, input:read-write");
    if (!clipboardData || (isElsewhere && target !== first && target !== more)) return;
    // Among typed words it is part of them.
    if (isElsewhere && /** @type {HTMLTextAreaElement} */ (target).value.trim()) return;
    event.preventDefault();
    receive(clipboardData, target === more);
  });
  // A phone's keyboard may insert its clipboard as if it were typed.
  for (const box of [first, more]) {
    box.form?.addEventListener("submit", async (event) => {
      event.preventDefault();
      const flavours = { "text/plain": box.value.toWellFormed() };
      box.value = "";
      await translated;
      paste(flavours, box === more);
    });
  }
  byId("correct").onclick = () => state.open && correct(state.open).catch(reportFailure);
  watch(["open"], () => {
    byId("paste-strip").hidden = !isPasted(state.open);
  });
}

/**
 * @param {DataTransfer} data Readable only until this first waits.
 * @param {boolean} adding
 */
async function receive(data, adding) {
  const flavours = Object.fromEntries(FLAVOURS.map((type) => [type, data.getData(type).toWellFormed()]));
  // Office programs add a picture of the copied text, and file managers the names of the copied files.
  const onlyPictures = [...data.files].every(({ type }) => type.startsWith("image/"));
  const hasFiles = data.files.length > 0;
  const [files] = await Promise.all([onlyPictures ? [] : filesIn(data), translated]);
  if (!files) return;
  if (files.length) openFiles(files);
  else if (hasFiles && !flavours["text/plain"].trim()) warn("paste", t("paste.pictures"));
  else paste(flavours, adding);
}
