/** The preview of one conversation: its head, its choice of messages, and what redaction will take out. */

import { bullets, byId, make } from "../dom.js";
import { conversationActions } from "../export/actions.js";
import { formatSelect } from "../export/formats.js";
import { ask, isDeath, latestOnly } from "../python.js";
import { options, settings } from "../settings.js";
import { moreGroups, openMenu } from "../shell/menu.js";
import { reportFailure, toast } from "../shell/notices.js";
import { isListHidden, showPane } from "../shell/panes.js";
import { afterPause, chosen, lookAtVersion, state, stopLooking, update, watch } from "../state.js";
import { t } from "../words.js";
import { goToPassage, setUpHits } from "./hits.js";
import { drawPrompts, setUpMoving } from "./moving.js";
import { firstInView, setUpPages, showFrom, showInPlace } from "./pages.js";
import { paragraphsItem, showsParagraphs } from "./paragraphs.js";
import { fillProse } from "./prose.js";
import { includedCount, isIncluded, omit, shown } from "./shown.js";
import { drawTicks } from "./turn.js";

/** @import {Choice, Outline, View} from "../protocol.js" */

const reader = byId("reader");
const all = byId("tick-turns", HTMLInputElement);
let outdated = false;
/** @type {{key: string, text: string} | null} Where a version is shown only because it matches that text. */
let borrowed = null;

/** @param {() => void} onClose */
export function setUpReader(onClose) {
  setUpPages();
  setUpHits();
  setUpMoving();
  byId("turns").onclick = followFootnote;
  byId("close-reader").onclick = () => {
    update({ open: null });
    onClose();
  };
  const button = byId("conversation-menu");
  button.onclick = () => shown.view && openMenu(button, menuGroups(shown.view.key));
  all.onchange = () => omit(0, Infinity, !all.checked);
  byId("hit-elsewhere").onclick = () => {
    if (state.open) borrow(state.open, shown.outline?.elsewhere);
    byId("reader-view").focus();
  };
  watch(["open"], () => {
    giveBack();
    reader.hidden = !state.open;
    byId("overview").hidden = !reader.hidden;
    if (state.open) return;
    showPane("list");
    clear();
  });
  watch(["open", "choices", "settings", "numbering"], refresh);
  watch(["choices", "settings", "language"], drawChoice);
  watch(["query"], afterPause(followSearch));
  watch(["reading", "revision", "language"], () => {
    // The conversation may have a new name, a newer copy or its pictures.
    outdated ||= !state.reading;
    refresh();
  });
}

/** @param {string} key */
export function openConversation(key) {
  update({ open: key });
  showPane("reader");
  if (isListHidden()) byId("reader-title").focus();
}

/**
 * @param {string} key
 * @param {Choice["leaf"]} leaf
 */
function borrow(key, leaf) {
  shown.seekHit = true;
  borrowed = { key, text: state.query.text };
  lookAtVersion(key, leaf);
  toast(t("read.other_version"));
}

/** Looking at a result must not change later exports, unless the person went on to choose within it. */
function giveBack() {
  const before = borrowed;
  [borrowed, shown.seekHit] = [null, false];
  if (before) stopLooking(before.key);
}

function followSearch() {
  if (borrowed && borrowed.text !== state.query.text) giveBack();
  refresh();
}

/**
 * Left to the browser, this would add to the history, where a step back closes the preview.
 * @param {MouseEvent} event
 */
function followFootnote(event) {
  const href = /** @type {Element} */ (event.target).closest("a")?.getAttribute("href");
  if (!href?.startsWith("#")) return;
  event.preventDefault();
  const target = byId(href.slice(1));
  target.scrollIntoView({ block: "center" });
  (target.querySelector(".back") ?? target).closest("a")?.focus();
}

function clear() {
  Object.assign(shown, { view: null, outline: null });
  for (const id of ["reader-details", "turn-count", "preface", "turns"]) byId(id).replaceChildren();
  const parts = "#hits, #hit-elsewhere, #prompts, #redaction, #reader-notes, #earlier, #later";
  for (const part of reader.querySelectorAll(parts)) part.toggleAttribute("hidden", true);
  byId("reader-title").textContent = "…";
}

/**
 * What decides how the messages are drawn. Ticks and the format do so only through redaction's numbers.
 * @param {View} view
 */
const look = (view) =>
  JSON.stringify(settings.redact ? view : { ...view, choice: view.choice.leaf, format: "" });

/**
 * @param {string} key
 * @param {Outline} outline
 */
function whereLeft(key, { ids }) {
  const place = state.places.get(key) ?? "";
  const index = ids.findIndex((own) => own.includes(place));
  return Math.max(0, index);
}

const refresh = latestOnly(async (isStale) => {
  const key = state.open;
  if (!key) return;
  const before = shown.view;
  /** @type {View} */
  const view = {
    ...chosen(key),
    text: state.query.text,
    format: formatSelect.value,
    options: options(),
    numbering: state.numbering,
    named: showsParagraphs(key),
  };
  if (!outdated && JSON.stringify(view) === JSON.stringify(before)) return;
  // After a restart the conversation may not have been read again yet.
  if (state.reading && before?.key === key) return;
  const looksTheSame = !outdated && before && look(before) === look(view);
  outdated = false;
  reader.ariaBusy = "true";
  try {
    const outline = await ask("outline", { view });
    if (state.open !== key) return;
    if (looksTheSame) {
      shown.outline = outline;
      Object.assign(before, view);
      return drawHead(outline);
    }
    const place = firstInView();
    const seek = before?.key !== key || before.text !== view.text || shown.seekHit;
    if (seek && outline.elsewhere && outline.elsewhere !== view.choice.leaf)
      return isStale() ? undefined : borrow(key, outline.elsewhere);
    Object.assign(shown, { view, outline, seekHit: false });
    if (before?.key !== key) byId("turns").replaceChildren();
    drawOutline(outline);
    if (seek && outline.hits.length) await goToPassage();
    else if (before?.key !== key) await showFrom(whereLeft(key, outline));
    else await showInPlace(place);
  } catch (error) {
    // Showing it again after the restart could end the same way.
    if (isDeath(error) || !isStale()) update({ open: null });
    reportFailure(error);
  } finally {
    reader.ariaBusy = "false";
  }
});

/** @param {Outline} outline */
function drawHead({ title, details }) {
  Object.assign(byId("reader-title"), { textContent: title, title });
  byId("reader-details").textContent = details;
}

/** @param {Outline} outline */
function drawOutline(outline) {
  const { preface, hits, elsewhere, redacted, notices, styles } = outline;
  if (!document.adoptedStyleSheets.length) {
    document.adoptedStyleSheets = [new CSSStyleSheet()];
    document.adoptedStyleSheets[0].replaceSync(styles);
  }
  drawHead(outline);
  fillProse(byId("preface"), preface, false);
  drawPrompts();
  byId("hits").hidden = !hits.length;
  byId("hit-count").textContent = t("read.hits", { count: hits.length });
  byId("hit-elsewhere").hidden = !elsewhere;

  const notes = byId("reader-notes");
  notes.hidden = !notices.length;
  notes.replaceChildren(make("summary", {}, t("read.notes", { count: notices.length })), bullets(notices));

  byId("redaction").hidden = !settings.redact;
  byId("redaction-count").textContent = t(redacted ? "redact.found" : "redact.none", { count: redacted });
  drawChoice();
}

function drawChoice() {
  if (!shown.outline) return;
  const [count, total] = [includedCount(), shown.outline.ids.length];
  byId("turn-count").textContent = t("read.included", { included: count, total });
  all.checked = count > 0 && count === total - (settings.answers_only ? shown.outline.prompts.length : 0);
  all.indeterminate = count > 0 && !all.checked;
  update({ included: count });
  drawTicks(isIncluded());
}

/** @param {string} key */
function menuGroups(key) {
  const last = (shown.outline?.ids.length ?? 1) - 1;
  /** @type {import("../shell/menu.js").Item[]} */
  const jumps = [
    { label: t("read.to_start"), action: () => showFrom(0) },
    { label: t("read.to_end"), action: () => showFrom(last) },
  ];
  const url = shown.outline?.url;
  if (url) jumps.unshift({ label: t("read.original"), action: () => open(url, "_blank", "noreferrer") });
  const more = moreGroups.conversation.map((group) => group(key));
  return [...conversationActions(chosen(key)), ...more, { items: [paragraphsItem(key, refresh), ...jumps] }];
}
