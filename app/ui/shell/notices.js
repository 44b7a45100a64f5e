/** Messages that stay until dismissed, and the passing toast. None of them blocks the page. */

import { bullets, byId, fold, iconButton, make } from "../dom.js";
import { engineIs, isDeath, nameOf } from "../python.js";
import { watch } from "../state.js";
import { rewording, t } from "../words.js";

/** @import {Report} from "../protocol.js" */

const TOAST_MILLISECONDS = 3000;
let toastTimer = 0;
/** @type {WeakMap<Element, () => void>} */
const rewordings = new WeakMap();

// Someone may change the language in order to understand a notice.
watch(["language"], () => {
  for (const notice of byId("notices").children) rewordings.get(notice)?.();
});

/**
 * Shows a notice in place of any earlier one on the same topic.
 * @param {string} topic
 * @param {{text: string, trouble?: boolean, extras?: (Node | false)[]}} content
 */
export function notify(topic, { text, trouble = false, extras = [] }) {
  dismiss(topic);
  const body = make("div", { role: trouble ? "alert" : null });
  const close = iconButton("close", t("shell.dismiss"), () => dismiss(topic));
  const className = trouble ? "notice trouble" : "notice";
  const notice = make("div", { id: `notice-${topic}`, className }, body, close);
  close.dataset.tLabel = "shell.dismiss";
  byId("notices").prepend(notice);
  body.append(make("p", {}, text), ...extras.filter((extra) => extra !== false));
  rewordings.set(notice, rewording(notice));
}

/**
 * A notice of trouble.
 * @param {string} topic
 * @param {string} text
 * @param {...Node} extras
 */
export const warn = (topic, text, ...extras) => notify(topic, { text, trouble: true, extras });

/** @param {string} topic */
export function dismiss(topic) {
  const notice = document.getElementById(`notice-${topic}`);
  if (notice?.contains(document.activeElement)) focusAbove();
  notice?.remove();
}

/** For when what has the focus in the tray goes away. */
export function focusAbove() {
  byId(document.body.dataset.screen === "library" ? "library-menu" : "choose-files").focus();
}

/** Good news that asks for nothing more. */
export function dismissPlain() {
  const plain = ".notice:not(.trouble, :has(div :is(details, button, a)))";
  for (const notice of byId("notices").querySelectorAll(plain)) notice.remove();
}

export function dismissAll() {
  for (const notice of byId("notices").querySelectorAll(":scope > :not(#notice-engine)")) notice.remove();
}

/**
 * A folded report.
 * @param {string} summary
 * @param {Report} report
 */
export function foldedReport(summary, { entries, more }) {
  const items = entries.map(({ heading, lines }) => make("li", {}, make("bdi", {}, heading), bullets(lines)));
  const rest = more > 0 && make("li", {}, t("report.more", { count: more }));
  return items.length > 0 && fold(summary, make("ul", {}, ...items, rest));
}

/**
 * The last resort for an error that nothing expected. Cancelling is no failure, and a death is told by recovery.
 * @param {unknown} error
 */
export function reportFailure(error) {
  if (nameOf(error) === "AbortError" || isDeath(error) || engineIs("failed")) return;
  warn("failure", t("trouble.unexpected", { detail: String(error) }));
}

/** @param {string} text */
export function toast(text) {
  clearTimeout(toastTimer);
  byId("toast").textContent = text;
  toastTimer = setTimeout(() => byId("toast").replaceChildren(), TOAST_MILLISECONDS);
}
