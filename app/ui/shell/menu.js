/** The one pop-up menu, which every "more" button fills with its own items. */

import { byId, make } from "../dom.js";

/**
 * @typedef {{label: string, action: () => void, disabled?: boolean, note?: string}} Item
 * @typedef {{heading?: string, items: Item[]}} Group
 */

const MARGIN = 8;
const menu = byId("menu");
/** @type {HTMLElement | null} */
let opener = null;
/** @type {HTMLElement | null} The button whose menu was open when the pointer last went down. */
let pressedWhileOpen = null;

addEventListener("pointerdown", () => (pressedWhileOpen = opener), true);
addEventListener("keydown", () => (pressedWhileOpen = null), true);
addEventListener("resize", place);

menu.addEventListener("beforetoggle", (event) => {
  if (event.newState !== "closed" || !opener) return;
  opener.ariaExpanded = "false";
  if (menu.contains(document.activeElement)) opener.focus();
  opener = null;
});

menu.addEventListener("keydown", (event) => {
  if (event.key === "Tab") return menu.hidePopover();
  const items = [...menu.querySelectorAll("button")];
  const at = items.indexOf(/** @type {HTMLButtonElement} */ (document.activeElement));
  const to = { ArrowDown: (at + 1) % items.length, ArrowUp: at - 1, Home: 0, End: -1 }[event.key];
  if (to === undefined) return;
  event.preventDefault();
  items.at(to)?.focus();
});

/**
 * Other modules add a group to a menu by pushing a function, which is called each time that it opens.
 * @type {{library: (() => Group)[], conversation: ((key: string) => Group)[]}}
 */
export const moreGroups = { library: [], conversation: [] };

/**
 * @param {HTMLElement} button
 * @param {Group[]} groups
 */
export function openMenu(button, groups) {
  // That press has closed the menu already, and must not open it again.
  if (pressedWhileOpen === button) return;
  if (opener) menu.hidePopover();
  menu.ariaLabel = button.ariaLabel;
  menu.replaceChildren(...groups.filter(({ items }) => items.length).map(drawGroup));
  menu.showPopover();
  opener = button;
  button.ariaExpanded = "true";
  place();
  menu.querySelector("button")?.focus();
}

function place() {
  if (!opener) return;
  const { left, right, bottom } = opener.getBoundingClientRect();
  const room = innerWidth - menu.offsetWidth - MARGIN;
  menu.style.left = `${Math.max(MARGIN, document.dir === "rtl" ? Math.min(left, room) : right - menu.offsetWidth)}px`;
  menu.style.top = `${Math.max(MARGIN, Math.min(bottom, innerHeight - menu.offsetHeight - MARGIN))}px`;
}

/** @param {Group} group */
function drawGroup({ heading, items }) {
  const title = heading && make("div", { className: "heading hint", ariaHidden: "true" }, heading);
  return make("div", { role: "group", ariaLabel: heading ?? null }, title, ...items.map(drawItem));
}

/** @param {Item} item */
function drawItem({ label, action, disabled = false, note }) {
  const onclick = () => {
    if (disabled) return;
    menu.hidePopover();
    action();
  };
  const properties = { role: "menuitem", ariaDisabled: String(disabled), onclick };
  return make("button", { type: "button", ...properties }, label, note && make("small", {}, note));
}
