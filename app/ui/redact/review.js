/** The review: every value that the coming export will replace, each with a box to spare it. */

import { byId, make, showText, textButton } from "../dom.js";
import { formatSelect } from "../export/formats.js";
import { keysToExport } from "../find/ticks.js";
import { ask } from "../python.js";
import { options, remember, settings } from "../settings.js";
import { reportFailure } from "../shell/notices.js";
import { allChoices, exportCount, state, watch } from "../state.js";
import { number, t } from "../words.js";
import { redactWords } from "./words.js";

/** @import {Detail, Review} from "../protocol.js" */

const ROWS_AT_ONCE = 200;
/** @type {Review} */
const NOTHING = { details: [], name_parts: [], unfound: [] };

const panel = byId("review");
const toggle = byId("toggle-review");
const scope = byId("review-scope", HTMLSelectElement);
const filter = byId("review-filter", HTMLInputElement);
const list = byId("redactions");
let review = NOTHING;
let most = ROWS_AT_ONCE;
let survey = new AbortController();

export function setUp() {
  toggle.onclick = () => (panel.offsetParent ? close() : show("chosen"));
  byId("review-open").onclick = () => show("open");
  byId("close-review").onclick = close;
  panel.onkeydown = ({ key }) => {
    if (key === "Escape") close();
  };
  scope.onchange = refresh;
  filter.oninput = () => {
    most = ROWS_AT_ONCE;
    drawRows();
  };
  byId("review-more").onclick = () => {
    most += ROWS_AT_ONCE;
    drawRows();
    list.querySelectorAll("input")[most - ROWS_AT_ONCE]?.focus();
  };
  const word = byId("review-word", HTMLInputElement);
  byId("review-add").onsubmit = (event) => {
    event.preventDefault();
    if (word.value.trim()) redactWords([word.value.trim()]);
    word.value = "";
  };
  watch(["settings", "numbering", "ticked", "listed", "query", "open", "language"], refresh);
}

/** @param {"chosen" | "open"} which */
function show(which) {
  if (!byId("options-panel").hidden) byId("close-options").click();
  [panel.hidden, scope.value, filter.value, most] = [false, which, "", ROWS_AT_ONCE];
  refresh();
  byId("review-title").focus();
}

function close() {
  panel.hidden = true;
  refresh();
  toggle.focus();
}

async function refresh() {
  survey.abort();
  toggle.hidden = !settings.redact;
  if (!settings.redact || !state.listed.total) panel.hidden = true;
  toggle.ariaExpanded = String(!panel.hidden);
  if (panel.hidden) return draw(NOTHING);
  drawScope();
  survey = new AbortController();
  const { signal } = survey;
  panel.ariaBusy = "true";
  byId("review-count").textContent = t("review.looking");
  if (!state.listed.complete) return;
  try {
    const keys = scope.value === "open" && state.open ? [state.open] : await keysToExport();
    const order = { keys, choices: allChoices(), format: formatSelect.value };
    const found = await ask("review", { ...order, options: options() }, { signal });
    if (signal.aborted) return;
    panel.ariaBusy = "false";
    const count = found.details.filter(({ placeholder }) => placeholder).length;
    byId("review-count").textContent = t(count ? "redact.found" : "redact.none", { count });
    draw(found);
  } catch (error) {
    reportFailure(error);
  }
}

/** One entry for each of the export bar's buttons. */
function drawScope() {
  const [chosen, open] = scope.options;
  chosen.text = t(state.ticked.size ? "review.ticked" : "review.listed", { count: exportCount() });
  open.disabled = !state.open;
  if (!state.open) scope.value = "chosen";
}

/** @param {Review} found */
function draw(found) {
  review = found;
  const offers = found.name_parts.map(({ spelled, count }) => {
    const onclick = () => {
      byId("review-title").focus();
      redactWords([spelled]);
    };
    return textButton(t("review.part", { word: spelled, count }), onclick);
  });
  byId("name-parts").hidden = !offers.length;
  byId("name-part-list").replaceChildren(...offers);
  const words = found.unfound.join(", ");
  showText(byId("unfound"), words && t("review.unfound", { words }));
  filter.hidden = found.details.length < 10 && !filter.value;
  drawRows();
}

function drawRows() {
  const wanted = filter.value.trim().toLowerCase();
  const details = review.details.filter((one) =>
    `${one.spelled} ${one.placeholder}`.toLowerCase().includes(wanted),
  );
  const focused = [...list.querySelectorAll("input")].find((box) => box === document.activeElement);
  list.replaceChildren(...details.slice(0, most).map(drawRow));
  [...list.querySelectorAll("input")]
    .find(({ value }) => value === focused?.value)
    ?.focus({ preventScroll: true });
  const more = details.length - most;
  showText(byId("review-more"), more > 0 && t("review.more", { count: more }));
}

/** @param {Detail} detail */
function drawRow({ spelled, count, placeholder, spared_by }) {
  const box = make("input", { type: "checkbox", checked: Boolean(placeholder), value: spelled });
  box.onchange = () => {
    const others = settings.spare.filter((value) => value !== spelled && !spared_by.includes(value));
    remember({ spare: box.checked ? others : [...others, spelled] });
  };
  const value = make("span", { className: "value", title: spelled }, make("bdi", {}, spelled));
  const arrow = document.dir === "rtl" ? "←" : "→";
  const outcome = make(
    "small",
    { className: "hint" },
    placeholder ? ` ${arrow} ${placeholder}` : ` ${t("review.stays")}`,
  );
  const times = make("span", { className: "hint" }, ` ${number(count)}×`);
  return make("li", {}, make("label", { className: "check" }, box, make("span", {}, value, outcome), times));
}
