/** The search box, the filters and the sort order: each writes `state.query`, and shows it. */

import { byId } from "../dom.js";
import { refine, state, UNFILTERED, watch } from "../state.js";
import { t } from "../words.js";

/** @import {Overview, Search} from "../protocol.js" */

const search = byId("search", HTMLInputElement);
const sort = byId("sort", HTMLSelectElement);
const form = byId("filters", HTMLFormElement);
const fields = /** @type {HTMLInputElement[]} */ ([...form.elements]);

export function setUpFilters() {
  // Each new search begins with the best matches, whatever order the last one was given.
  search.oninput = () => refine({ text: search.value, best: state.query.best || !state.query.text.trim() });
  sort.onchange = () =>
    refine(
      sort.value === "best"
        ? { best: true }
        : { best: false, sort: /** @type {Search["sort"]} */ (sort.value) },
    );
  for (const field of fields) {
    field.onchange = () => refine({ [field.name]: field.type === "checkbox" ? field.checked : field.value });
  }
  for (const [button, part] of [
    [byId("toggle-filters"), form],
    [byId("toggle-tips"), byId("search-tips")],
  ]) {
    button.onclick = () => {
      part.hidden = !part.hidden;
      button.ariaExpanded = String(!part.hidden);
    };
  }
  byId("clear-filters").onclick = () => {
    refine(UNFILTERED);
    search.focus();
  };
  watch(["query"], draw);
}

/** @param {Search} query */
const activeFilters = (query) =>
  fields.filter(({ name }) => name !== "active" && Reflect.get(query, name)).length;

/** @param {Search} query */
export const isFiltered = (query) => Boolean(query.text.trim()) || activeFilters(query) > 0;

function draw() {
  const { query } = state;
  // Writing the same value back would disturb a date, or a word in an input method, that is half typed.
  if (search.value !== query.text) search.value = query.text;
  const isSearching = Boolean(query.text.trim());
  Object.assign(sort.options[0], { hidden: !isSearching, disabled: !isSearching });
  sort.value = isSearching && query.best ? "best" : query.sort;
  for (const field of fields) {
    const value = Reflect.get(query, field.name);
    if (field.type === "checkbox") field.checked = value;
    else if (field.value !== value) field.value = value;
  }
  const count = activeFilters(query);
  Object.assign(byId("filter-count"), { hidden: !count, textContent: count });
  byId("clear-filters").hidden = !isFiltered(query);
}

/** @param {Overview} overview */
export function offerFilters({ platforms, models, projects, tags }) {
  for (const [name, tallies] of Object.entries({
    platform: platforms,
    model: models,
    project: projects,
    tag: tags,
  })) {
    const select = /** @type {HTMLSelectElement} */ (form.elements.namedItem(name));
    const offered = tallies.map((tally) => new Option(`${tally.name} (${tally.count})`, tally.value));
    const value = Reflect.get(state.query, name);
    // A filter that nothing meets any more stays in sight until it is cleared.
    if (value && !tallies.some((tally) => tally.value === value)) offered.push(new Option(value, value));
    select.replaceChildren(new Option(t("find.any"), ""), ...offered);
    select.disabled = !offered.length;
  }
  draw();
}
