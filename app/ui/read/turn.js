/** One message in the preview. */

import { byId, iconButton, make } from "../dom.js";
import { messageActions } from "../export/actions.js";
import { ask } from "../python.js";
import { settings } from "../settings.js";
import { openMenu } from "../shell/menu.js";
import { choose, chosen } from "../state.js";
import { number, t } from "../words.js";
import { fillProse } from "./prose.js";
import { isIncluded, omit, shown } from "./shown.js";

/** @import {DrawnTurn, Fork, View} from "../protocol.js" */

/** The message last ticked by hand: where a range begins. */
let anchor = { key: "", index: 0 };

/** @type {Map<string, string>} For a version that was switched away from, the branch last chosen below it. */
const lastBelow = new Map();
/** @type {WeakMap<Element, () => Promise<void>>} For a shortened message's note, what shows all of it. */
const unfolders = new WeakMap();

/** @param {Element | undefined} element A message, which may be shortened. */
export const unfold = (element) => element?.lastElementChild && unfolders.get(element.lastElementChild)?.();

/** The messages that are in the page, in order. */
export const drawnTurns = () => /** @type {HTMLElement[]} */ ([...byId("turns").children]);

/** @param {Element | null | undefined} element */
export const indexOf = (element) =>
  Number(element?.closest(".turn")?.getAttribute("data-index") ?? Number.NaN);

/**
 * @param {DrawnTurn} turn
 * @param {View} view
 */
export function drawTurn(turn, view) {
  const { index } = turn;
  const place = { number: index + 1, speaker: turn.speaker };
  const box = make("input", { type: "checkbox", name: "include", ariaLabel: t("read.include", place) });
  box.onclick = ({ shiftKey }) => {
    const from = shiftKey && anchor.key === view.key ? anchor.index : index;
    anchor = { key: view.key, index };
    omit(Math.min(from, index), Math.max(from, index) + 1, !box.checked);
  };
  const more = iconButton("more", t("read.message_menu", place), (button) =>
    openMenu(button, menuGroups(turn, view)),
  );
  Object.assign(more, { ariaHasPopup: "menu", name: "menu" });
  const header = make(
    "header",
    { className: "hint" },
    make("label", { className: "check" }, box),
    make("h3", {}, turn.speaker),
    make("span", { className: "when one-line" }, turn.details),
    ...turn.forks.map((fork, at) => drawFork(fork, `${index}-${at}`, view)),
    more,
  );
  const body = make("div", { className: "prose" });
  fillProse(body, turn.html, turn.clipped);
  const gist = make("p", { className: "gist hint one-line", dir: "auto" }, turn.gist);
  const rest = turn.clipped && drawRest(turn, view, body);
  const element = make("article", { className: "turn" }, header, gist, body, rest);
  Object.assign(element.dataset, { index, role: turn.role });
  return element;
}

/** @param {(index: number) => boolean} [included] */
export function drawTicks(included = isIncluded()) {
  for (const element of drawnTurns()) {
    const box = /** @type {HTMLInputElement} */ (element.querySelector("input"));
    box.checked = included(indexOf(element));
    box.disabled = settings.answers_only && element.dataset.role === "user";
    element.classList.toggle("omitted", !box.checked);
  }
}

/**
 * @param {Fork} fork
 * @param {string} at Names its place in the conversation.
 * @param {View} view
 */
function drawFork({ leaves, index }, at, view) {
  /** @param {string} leaf */
  function switchTo(leaf) {
    const place = `${view.key} ${at}`;
    lastBelow.set(`${place} ${leaves[index]}`, chosen(view.key).choice.leaf ?? leaves[index]);
    choose(view.key, { leaf: lastBelow.get(`${place} ${leaf}`) ?? leaf });
  }
  const [back, on] = [-1, 1].map((step) => {
    const leaf = leaves[index + step];
    const [icon, label] = step < 0 ? ["left", "read.previous_version"] : ["right", "read.next_version"];
    const button = iconButton(icon, t(label), () => leaf && view === shown.view && switchTo(leaf));
    // Not `disabled`, which would drop the focus on reaching the first or last version.
    return Object.assign(button, { ariaDisabled: String(!leaf), name: `${icon}-${at}` });
  });
  const ariaLabel = t("read.version", { number: index + 1, total: leaves.length });
  const position = `${number(index + 1)} / ${number(leaves.length)}`;
  return make("div", { className: "fork", role: "group", ariaLabel }, back, make("span", {}, position), on);
}

/**
 * @param {DrawnTurn} turn
 * @param {View} view
 * @param {HTMLElement} body
 */
function drawRest({ index }, view, body) {
  const button = make("button", { type: "button", className: "link" }, t("read.whole"));
  const note = make("p", { className: "rest hint" }, `${t("read.clipped")} `, button);
  async function showWhole() {
    button.disabled = true;
    const [whole] = await ask("turns", { view, start: index, stop: index + 1, whole: true });
    fillProse(body, whole.html, false);
    note.remove();
  }
  unfolders.set(note, showWhole);
  button.onclick = () => {
    byId("reader-view").focus({ preventScroll: true });
    return showWhole();
  };
  return note;
}

/**
 * @param {DrawnTurn} turn
 * @param {View} view
 */
function menuGroups({ id, index }, { key }) {
  const last = (shown.outline?.ids.length ?? 0) - 1;
  const [copying, usual, others] = messageActions(
    { key, choice: { ...chosen(key).choice, omitted: [], only: [id] } },
    shown.outline?.signed ?? false,
  );
  const trimming = [
    { label: t("read.omit_earlier"), action: () => omit(0, index, true), disabled: index === 0 },
    { label: t("read.omit_later"), action: () => omit(index + 1, Infinity, true), disabled: index === last },
  ];
  return [copying, usual, { items: trimming }, others];
}
