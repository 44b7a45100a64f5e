/** Which screen is shown and, on a narrow one, which pane. The stylesheets do the showing. */

import { byId } from "../dom.js";

/** @param {"welcome" | "library"} screen */
export function showScreen(screen) {
  document.body.dataset.screen = screen;
}

/** @param {"list" | "overview" | "reader"} pane */
export function showPane(pane) {
  document.body.dataset.pane = pane;
  // On a phone, Back should return to the list, not leave the page and lose the library with it.
  if (pane !== "list" && isListHidden() && !history.state) history.pushState("pane", "");
}

addEventListener("popstate", () => {
  const { pane } = document.body.dataset;
  if (pane !== "list") byId(`close-${pane}`).click();
});

/** Whether the list is out of sight, as it is beside another pane on a phone. */
export const isListHidden = () => !byId("finder").offsetParent;
