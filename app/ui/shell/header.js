/** The header: the count of conversations, and the library's menu. */

import { byId, make } from "../dom.js";
import { closeLibrary } from "../open/reading.js";
import { state, watch } from "../state.js";
import { t } from "../words.js";
import { moreGroups, openMenu } from "./menu.js";
import { showScreen } from "./panes.js";

let shownStatus = "";

export function setUpHeader() {
  watch(["reading", "listed", "language"], drawStatus);
  const button = byId("library-menu");
  button.onclick = () =>
    openMenu(button, [
      {
        items: [
          { label: t("open.add"), action: () => byId("files").click() },
          { label: t("open.add_folder"), action: () => byId("folder").click() },
          { label: t("paste.menu"), action: () => toFirstScreen("paste-box") },
        ],
      },
      ...moreGroups.library.map((group) => group()),
      {
        items: [
          { label: t("shell.language"), action: () => byId("language").focus() },
          { label: t("shell.help"), action: () => toFirstScreen("resume") },
          { label: t("shell.close_all"), action: closeAll, disabled: state.exporting },
        ],
      },
    ]);
}

/** @param {string} id Of the control to go on with. */
function toFirstScreen(id) {
  showScreen("welcome");
  byId(id).focus();
}

function closeAll() {
  closeLibrary();
  byId("choose-files").focus();
}

/** Scripts read this line, so its numbers are plain digits; docs/page.md gives the contract. */
function drawStatus() {
  const { total, matched, filtered, complete } = state.listed;
  const values = { count: String(total - state.listed.private), matched: String(matched) };
  const counted = complete && !state.reading;
  const text = counted
    ? t(state.query.private ? "status.private" : filtered ? "status.some" : "status.all", values)
    : state.reading
      ? t("status.reading")
      : "";
  if (text === shownStatus) return;
  shownStatus = text;
  // The contract says "N conversations" for every N; people see and hear the singular.
  const [, singular, rest] = /^(.*\b1 conversation)\b(.*)/.exec(text) ?? [];
  const plural = make("span", { className: "unseen", ariaHidden: "true" }, "s");
  byId("status").replaceChildren(...(singular ? [singular, plural, rest] : [text]));
}
