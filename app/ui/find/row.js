/** One row of the list. */

import { make } from "../dom.js";
import { locale } from "../settings.js";
import { state } from "../state.js";
import { t } from "../words.js";

/** @import {Row} from "../protocol.js" */

let days = { made: "", format: new Intl.DateTimeFormat() };

/** @param {number} seconds */
function day(seconds) {
  const { region, time_zone } = locale();
  if (days.made !== region + time_zone) {
    const format = new Intl.DateTimeFormat(region, { dateStyle: "medium", timeZone: time_zone || undefined });
    days = { made: region + time_zone, format };
  }
  return days.format.format(seconds * 1000);
}

/** @param {string[]} pieces */
const marked = (pieces) =>
  make("bdi", {}, ...pieces.map((piece, at) => (at % 2 ? make("mark", {}, piece) : piece)));

export class RowView {
  index = 0;
  /** The search that the snippet was made for. */
  snippetText = "";
  #shown = "";
  #opening = "";
  #title = make("span", { className: "title" });
  #facts = make("span", { className: "facts" });
  #snippet = make("span", { className: "snippet" });
  box = make("input", { type: "checkbox" });
  button = make("button", { type: "button" }, this.#title, this.#facts, this.#snippet);
  element = make("li", { className: "row" }, make("label", {}, this.box), this.button);

  /** @param {string} key */
  constructor(key) {
    this.key = key;
    this.button.setAttribute("aria-describedby", "list-keys");
  }

  /**
   * @param {Row} row
   * @param {number} index
   * @param {number} count
   * @param {boolean} isNear
   */
  draw(row, index, count, isNear) {
    this.index = index;
    this.element.classList.toggle("near", isNear);
    if (this.#opening !== row.opening) {
      this.#opening = row.opening;
      this.drawSnippet([], "");
    }
    this.element.style.setProperty("--index", String(index));
    Object.assign(this.element, { ariaPosInSet: index + 1, ariaSetSize: count });
    const title = row.title.join("") ? row.title : [t("list.untitled")];
    const facts = [row.date && day(row.date), row.platform, t("list.turns", { count: row.turns })];
    const line = [...facts, row.starred && `★ ${t("find.starred")}`, ...row.tags.map((tag) => `#${tag}`)]
      .filter(Boolean)
      .join(" · ");
    const assumed = row.assumed.map(([kind, word, meant]) => t(`near.${kind}`, { word, meant })).join(", ");
    const shown = JSON.stringify([title, line, assumed]);
    // Replacing what is under the pointer would swallow a click that has begun.
    if (shown === this.#shown) return;
    this.#shown = shown;
    this.#title.replaceChildren(marked(title));
    this.#facts.replaceChildren(...(assumed ? [make("em", { title: assumed }, assumed), " · "] : []), line);
    this.box.ariaLabel = t("list.tick", { title: title.join("") });
  }

  /**
   * @param {string[]} snippet Empty for the conversation's first words.
   * @param {string} text
   */
  drawSnippet(snippet, text) {
    this.snippetText = text;
    this.#snippet.replaceChildren(marked(snippet.length ? snippet : [this.#opening]));
  }

  /** @param {boolean} isTabStop */
  drawState(isTabStop) {
    this.box.checked = state.ticked.has(this.key);
    this.button.ariaCurrent = state.open === this.key ? "true" : null;
    this.box.tabIndex = this.button.tabIndex = isTabStop ? 0 : -1;
  }
}
