/** Which screen is shown and, on a narrow one, which pane. The stylesheets do the showing. */

import { byId } from "../dom.js";
import { state } from "../state.js";
import { dismissPlain } from "./notices.js";

// The buttons that Back stands for, the topmost first.
const CLOSERS = ["resume", "close-pages", "close-options", "close-review", "close-reader", "close-overview"];

/** @param {"welcome" | "library"} screen */
export function showScreen(screen) {
  document.body.dataset.screen = screen;
  // Beside a library, the list of languages shows only when the menu has given it the focus.
  byId("language").tabIndex = screen === "library" ? -1 : 0;
  if (screen === "welcome" && state.listed.total) catchBack();
}

/** @param {"list" | "overview" | "reader"} pane */
export function showPane(pane) {
  document.body.dataset.pane = pane;
  if (pane !== "list") catchBack();
}

/** Back should return to the list, not leave the page and lose the library with it. */
function catchBack() {
  if (!history.state && isListHidden()) history.pushState("pane", "");
}

const topmost = () => CLOSERS.map((id) => document.getElementById(id)).find((button) => button?.offsetParent);

for (const id of ["toggle-options", "toggle-review"])
  byId(id).addEventListener("click", () => setTimeout(catchBack));

// On a phone, notices would leave no room for what the person has gone on to.
addEventListener("click", ({ target }) => {
  if (target instanceof Element && target.closest("#toggle-options, #toggle-review, .row > button"))
    setTimeout(() => isListHidden() && dismissPlain());
});

addEventListener("popstate", () => {
  topmost()?.click();
  if (topmost()) catchBack();
});

addEventListener("beforeunload", (event) => {
  const inHand = state.listed.total > 0 || state.reading;
  if (inHand && document.documentElement.dataset.library !== "kept") event.preventDefault();
});

/** Whether the list is out of sight, as it is beside another pane on a phone. */
export const isListHidden = () => !byId("finder").offsetParent;
