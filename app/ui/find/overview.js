/** Conversations per month, and totals by platform and model. Each bar is a filter. */

import { byId, make } from "../dom.js";
import { ask, latestOnly } from "../python.js";
import { locale } from "../settings.js";
import { reportFailure } from "../shell/notices.js";
import { isListHidden, showPane } from "../shell/panes.js";
import { refine, state, update, watch } from "../state.js";
import { number, t } from "../words.js";
import { offerFilters } from "./filters.js";

/** @import {Overview, Tally} from "../protocol.js" */

const MOST_TOTALS = 12;

/** @type {[HTMLElement, () => boolean][]} Each bar, and whether the filters now include it. */
let toggles = [];

export function setUpOverview() {
  byId("show-overview").onclick = () => {
    update({ open: null });
    showPane("overview");
    byId("overview-title").focus();
  };
  byId("close-overview").onclick = backToList;
  let drawnFor = "";
  watch(["listed", "language", "settings"], () => {
    const wanted = JSON.stringify([state.listed.total, state.listed.complete, state.language, locale()]);
    if (drawnFor !== wanted && state.language) refresh();
    drawnFor = wanted;
  });
  watch(["query"], drawPressed);
}

function backToList() {
  showPane("list");
  byId("show-overview").focus();
}

const refresh = latestOnly(async () => {
  const nothing = { months: {}, platforms: [], models: [], projects: [] };
  const overview = state.listed.total
    ? await ask("overview", { locale: locale() }).catch(reportFailure)
    : nothing;
  if (!overview) return;
  toggles = [];
  offerFilters(overview);
  drawShelves(overview.months);
  drawTotals("platform", overview.platforms);
  drawTotals("model", overview.models);
  drawPressed();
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
 * @param {HTMLElement} button
 * @param {string} first
 * @param {string} last
 */
function setsDates(button, first, last) {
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
  const short = new Intl.DateTimeFormat(state.language, { month: "short", timeZone: "UTC" });
  const long = new Intl.DateTimeFormat(state.language, { month: "long", year: "numeric", timeZone: "UTC" });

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
  if (!shelves.length && state.listed.total) byId("shelves").append(t("overview.undated"));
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
      { type: "button", onclick },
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
