/** Conversations per month, and totals by platform and model. Each bar is a filter. */

import { byId, make } from "../dom.js";
import { ask, latestOnly } from "../python.js";
import { locale } from "../settings.js";
import { reportFailure } from "../shell/notices.js";
import { isListHidden, showPane } from "../shell/panes.js";
import { refine, state, TYPING_PAUSE_MILLISECONDS, UNFILTERED, update, watch } from "../state.js";
import { number, t } from "../words.js";
import { offerFilters } from "./filters.js";

/** @import {Overview, Search, Tally} from "../protocol.js" */

const MOST_TOTALS = 12;
/** @type {Overview} */
const NOTHING = { months: {}, platforms: [], models: [], projects: [], tags: [] };

/** @type {[HTMLButtonElement, () => boolean][]} Each bar, and whether the filters now include it. */
let toggles = [];
let settledText = "";
let drawn = { library: "", query: "" };
/** The count of a search, which is not to hold up the next keystroke. */
let counting = new AbortController();

export function setUpOverview() {
  byId("show-overview").onclick = () => {
    update({ open: null });
    showPane("overview");
    byId("overview-title").focus();
  };
  byId("close-overview").onclick = backToList;
  watch(["listed", "revision", "language", "settings", "open"], refresh);
  let pause = 0;
  watch(["query"], () => {
    drawPressed();
    counting.abort();
    clearTimeout(pause);
    pause = setTimeout(
      () => {
        settledText = state.query.text.trim();
        refresh();
      },
      state.query.text.trim() === settledText ? 0 : TYPING_PAUSE_MILLISECONDS,
    );
  });
}

function backToList() {
  showPane("list");
  byId("show-overview").focus();
}

/** The filters offer all that the library holds, while the bars count what a click on each would list. */
const refresh = latestOnly(async () => {
  const { total, complete } = state.listed;
  const library = JSON.stringify([total, complete && state.revision, state.language, locale()]);
  const everything = { ...state.query, ...UNFILTERED };
  const asked = state.open || !total ? everything : { ...state.query, text: settledText };
  const [{ text }, query] = [asked, JSON.stringify(asked)];
  const isNew = library !== drawn.library;
  const isSettled = state.query.text.trim() === settledText;
  if (!state.language || !(isNew || (query !== drawn.query && !state.open && isSettled))) return;
  counting = new AbortController();
  // Counting is left until reading ends, which it would only slow down.
  const count = async (/** @type {Search} */ query, options = {}) =>
    total && complete ? ask("overview", { query, locale: locale() }, options) : NOTHING;
  const whole = isNew && (await count(everything));
  if (whole && (complete || !total)) offerFilters(whole);
  const totals =
    (query === JSON.stringify(everything) && whole) ||
    (await count(asked, { signal: counting.signal }).catch(reportFailure));
  drawn = { library, query: totals ? query : "" };
  if (!totals) return;
  const { months, platforms, models } = totals;
  const focused = toggles.find(([button]) => button === document.activeElement)?.[0].name;
  toggles = [];
  byId("overview-hint").textContent = text ? t("overview.search", { text }) : t("overview.hint");
  byId("overview-charts").hidden = !platforms.length && !Object.keys(months).length;
  drawShelves(months);
  drawTotals("platform", platforms);
  drawTotals("model", models);
  drawPressed();
  if (focused) toggles.find(([button]) => button.name === focused)?.[0].focus({ preventScroll: true });
});

function drawPressed() {
  for (const [button, isOn] of toggles) button.ariaPressed = String(isOn());
}

/** @param {Parameters<typeof refine>[0]} changes */
function filterBy(changes) {
  refine(changes);
  if (isListHidden()) backToList();
}

/**
 * Makes a button set the date filter, clear it if it is set so, or with Shift stretch it.
 * @param {HTMLButtonElement} button
 * @param {string} first
 * @param {string} last
 */
function setsDates(button, first, last) {
  button.name = `${first} ${last}`;
  button.onclick = ({ shiftKey }) => {
    const { since, until } = state.query;
    if (shiftKey && since && until)
      filterBy({ since: [since, first].sort()[0], until: [until, last].sort()[1] });
    else
      filterBy(since === first && until === last ? { since: "", until: "" } : { since: first, until: last });
  };
  const isOn = () => {
    const { since, until } = state.query;
    return Boolean(since || until) && since <= first && (!until || last <= until);
  };
  toggles.push([button, isOn]);
  return button;
}

/** @param {Overview["months"]} months */
function drawShelves(months) {
  const most = Math.max(...Object.values(months));
  // The bars are Gregorian months, whichever calendar the language has.
  const gregorian = { calendar: "gregory", timeZone: "UTC" };
  const [named, numbered] = /** @type {const} */ (["short", "numeric"]).map(
    (month) => new Intl.DateTimeFormat(state.language, { month, ...gregorian }),
  );
  // Some languages do not abbreviate their months.
  const short = [0, 8].some((month) => named.format(Date.UTC(2000, month)).length > 5) ? numbered : named;
  const long = new Intl.DateTimeFormat(state.language, { month: "long", year: "numeric", ...gregorian });

  /**
   * @param {string} year
   * @param {number} index
   */
  function drawMonth(year, index) {
    const end = new Date(Date.UTC(Number(year), index + 1, 0));
    const month = `${year}-${String(index + 1).padStart(2, "0")}`;
    const count = months[month];
    const name = make("span", { className: "name" }, short.format(end).replace(".", ""));
    if (!count) return make("span", { className: "month", ariaHidden: "true" }, name);
    const title = `${long.format(end)}: ${t("status.all", { count })}`;
    const spine = make("span", { className: "spine" });
    const button = make("button", { type: "button", className: "month", title }, number(count), spine, name);
    button.append(make("span", { className: "unseen" }, year));
    button.style.setProperty("--share", String(count / most));
    button.dataset.month = month;
    return setsDates(button, `${month}-01`, `${month}-${end.getUTCDate()}`);
  }

  const years = [...new Set(Object.keys(months).map((month) => month.slice(0, 4)))].reverse();
  const shelves = years.map((year) => {
    const whole = setsDates(
      make("button", { type: "button", className: "plain" }, year),
      `${year}-01-01`,
      `${year}-12-31`,
    );
    const spines = Array.from({ length: 12 }, (_, index) => drawMonth(year, index));
    return make("div", { className: "shelf" }, whole, make("div", {}, ...spines));
  });
  byId("shelves").replaceChildren(...shelves);
  if (!shelves.length) byId("shelves").append(t("overview.undated"));
}

/**
 * @param {"platform" | "model"} filter
 * @param {Tally[]} tallies
 */
function drawTotals(filter, tallies) {
  const items = tallies.slice(0, MOST_TOTALS).map(({ value, name, count }) => {
    const isOn = () => state.query[filter] === value;
    const onclick = () => filterBy({ [filter]: isOn() ? "" : value });
    const button = make(
      "button",
      { type: "button", name: `${filter} ${value}`, onclick },
      make("span", {}, name),
      make("span", {}, number(count)),
    );
    button.style.setProperty("--share", String(count / tallies[0].count));
    toggles.push([button, isOn]);
    return make("li", {}, button);
  });
  const more = tallies.length - items.length;
  if (more) items.push(make("li", {}, t("report.more", { count: more })));
  byId(`${filter}-totals`).replaceChildren(...items);
}
