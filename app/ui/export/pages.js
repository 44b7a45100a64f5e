/** The first pages as they will print. Nothing is typeset, or fetched for it, until the person asks. */

import { byId, make } from "../dom.js";
import { keysToExport } from "../find/ticks.js";
import { ask, latestOnly, nameOf, whenDownloading } from "../python.js";
import { options, settings } from "../settings.js";
import { reportFailure } from "../shell/notices.js";
import { allChoices, state, TYPING_PAUSE_MILLISECONDS, watch } from "../state.js";
import { t } from "../words.js";
import { openLeads } from "./bar.js";
import { canExport } from "./download.js";
import { formatSelect, isAvailable } from "./formats.js";
import { isInForce } from "./rules.js";

const PAGED = ["pdf", "docx"];

const [toggle, pane, note, sheets] = ["show-pages", "first-pages", "pages-note", "sheets"].map((id) =>
  byId(id),
);

let isAsked = false;
let pause = 0;
let setting = new AbortController();
/** What the pictures are of. */
let shown = "";

export function setUp() {
  byId("close-pages").onclick = () => askFor(false);
  pane.onkeydown = ({ key }) => {
    if (key === "Escape") askFor(false);
  };
  toggle.onclick = () => askFor(!isAsked);
  watch(["open", "choices", "numbering", "revision", "reading", "exporting"], schedule);
}

/** @param {boolean} wanted */
function askFor(wanted) {
  isAsked = wanted;
  drawPages(true);
  // Where the pages leave room for the options, the person goes on with those.
  (toggle.offsetParent ? toggle : byId("pages-title")).focus();
}

/** @param {boolean} open Whether the options are. */
export function drawPages(open) {
  const canSet = isAvailable("pdf");
  isAsked &&= open && state.listed.total > 0;
  const isPaged = PAGED.includes(formatSelect.value);
  byId("pages-offer").hidden = !isPaged;
  toggle.hidden = !canSet;
  byId("pages-absent").hidden = canSet;
  toggle.ariaExpanded = String(isAsked);
  pane.hidden = !isAsked || !isPaged;
  schedule();
}

function schedule() {
  clearTimeout(pause);
  // An export gets the workers to itself.
  if (pane.hidden || !canExport()) setting.abort();
  else pause = setTimeout(refresh, shown ? TYPING_PAUSE_MILLISECONDS : 0);
  if (pane.hidden) show("", []);
  else if (canExport()) pane.ariaBusy = "true";
}

const refresh = latestOnly(async (isStale) => {
  if (pane.hidden || !canExport()) return;
  setting = new AbortController();
  const { signal } = setting;
  try {
    const order = { keys: await keysInFront(), choices: allChoices(), options: options() };
    const subject = JSON.stringify([order, state.numbering, state.revision]);
    if (subject !== shown) {
      if (!shown) note.textContent = t("pages.setting");
      const fetching = () => signal.aborted || note.replaceChildren(t("export.fetching"));
      whenDownloading(fetching);
      const onEvent = (/** @type {{type: string}} */ { type }) => type === "download" && fetching();
      const { pictures, whole } = await ask("first_pages", order, { signal, onEvent });
      if (isStale() || signal.aborted) return;
      show(subject, pictures, whole);
    }
    note.textContent = sentences().join(" ");
  } catch (error) {
    if (signal.aborted) return;
    show("", []);
    note.textContent = t(nameOf(error) === "DownloadError" ? "export.offline" : "pages.failed");
    if (!["DownloadError", "PagesError"].includes(nameOf(error))) reportFailure(error);
  }
  pane.ariaBusy = "false";
});

/** The conversations of the document that the bold button would make, or of the one being read among several. */
async function keysInFront() {
  const { open } = state;
  if (open && openLeads() && !isInForce("combine")) return [open];
  const keys = await keysToExport();
  if (isInForce("combine")) return keys;
  return open && keys.includes(open) ? [open] : keys.slice(0, 1);
}

function sentences() {
  if (!sheets.childElementCount) return [t("pages.none")];
  const isWord = formatSelect.value === "docx";
  const hasFront = settings.contents || isInForce("combine");
  return [
    t(isWord ? "pages.word" : "pages.pdf"),
    isWord && settings.template ? t("pages.template") : "",
    hasFront && sheets.dataset.whole === "false" ? t("pages.partial") : "",
  ].filter(Boolean);
}

/**
 * @param {string} subject
 * @param {Blob[]} pictures
 */
function show(subject, pictures, whole = true) {
  shown = subject;
  sheets.dataset.whole = String(whole);
  for (const { src } of sheets.querySelectorAll("img")) URL.revokeObjectURL(src);
  const images = pictures.map((picture, at) =>
    make("img", { src: URL.createObjectURL(picture), alt: t("pages.page", { number: at + 1 }) }),
  );
  sheets.replaceChildren(...images);
}
