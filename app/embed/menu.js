/** The button and its menu, after the WAI-ARIA menu button pattern. */

import { ACTIONS } from "./actions.js";
import { fetchOwn, sharedEngine, translation } from "./engine.js";

/** @typedef {import("./chatbinder-export.js").ChatbinderExport} Host */

const SHOWN_MS = 6000;
const GAP = 4;

/** @param {Host} host */
export async function createMenu(host) {
  const [english, styles] = await Promise.all([
    fetchOwn("english.json").then((response) => response.json()),
    // A constructed sheet needs nothing of the host page's style-src.
    fetchOwn("menu.css").then(async (response) => new CSSStyleSheet().replace(await response.text())),
  ]);
  const root = host.attachShadow({ mode: "open" });
  root.adoptedStyleSheets = [styles];
  const whenIdle = window.requestIdleCallback ?? ((start) => setTimeout(start, 200));
  // A failure shows when someone exports, which tries again.
  whenIdle(() => sharedEngine().catch(() => {}), { timeout: 5000 });
  const menu = new Menu(host, root, english);
  await menu.translate();
  return menu;
}

/**
 * @param {string} tag
 * @param {Record<string, string>} attributes
 * @param {Node[]} children
 */
function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

export class Menu {
  /**
   * @param {Host} host
   * @param {ShadowRoot} root
   * @param {Record<string, string>} english
   */
  constructor(host, root, english) {
    this.host = host;
    this.root = root;
    this.english = this.words = english;
    // The tag that `words` are for, or are being fetched for.
    this.tag = "";
    this.statusTimer = 0;
    this.items = Object.keys(ACTIONS).map((action) =>
      element("button", {
        type: "button",
        role: "menuitem",
        tabindex: "-1",
        part: "item",
        "data-action": action,
      }),
    );
    this.button = element("button", {
      type: "button",
      id: "button",
      part: "button",
      "aria-haspopup": "menu",
    });
    this.list = element("div", { role: "menu", part: "menu", "aria-labelledby": "button" }, ...this.items);
    this.status = element("div", { role: "status", part: "status" });
    this.frame = element("div", { class: "frame" }, this.button, this.list, this.status);
    this.list.popover = this.status.popover = "manual";
    this.follow = () => this.placeInView();
    this.close();

    this.button.addEventListener("click", () => (this.list.hidden ? this.open(0) : this.close()));
    for (const item of this.items) item.addEventListener("click", () => this.run(item.dataset.action ?? ""));
    this.frame.addEventListener("keydown", (event) => this.onKey(event));
    // Safari gives no focus to a clicked button, and the menu would close before the click.
    this.frame.addEventListener("mousedown", (event) => event.preventDefault());
    this.frame.addEventListener("focusout", ({ relatedTarget }) => {
      if (!this.frame.contains(/** @type {Node | null} */ (relatedTarget))) this.close();
    });
  }

  /** The element's own language, else that of the page around it, else the browser's. */
  get lang() {
    return (
      this.host.closest("[lang]")?.getAttribute("lang") || document.documentElement.lang || navigator.language
    );
  }

  /** If the words cannot be fetched, English shows, and the next use tries again. */
  async translate() {
    const tag = this.lang;
    if (tag === this.tag) return;
    this.tag = tag;
    const found = await translation(tag).catch(() => null);
    if (tag !== this.tag) return;
    if (found === null) this.tag = "";
    this.words = found?.words ?? this.english;
    this.list.dir = this.status.dir = found?.dir ?? "ltr";
    this.frame.lang = found ? tag : "en";
    this.relabel();
    if (!this.list.hidden) this.placeInView();
  }

  get canExport() {
    const { busy, messages } = this.host;
    return !busy && Array.isArray(messages) && messages.length > 0;
  }

  /** @param {boolean} shown */
  update(shown) {
    if (!shown) {
      this.close();
      this.frame.remove();
    } else if (!this.frame.parentNode) this.root.append(this.frame);
    if (shown) this.translate();
    this.relabel();
  }

  relabel() {
    this.button.setAttribute("aria-label", this.words.more);
    for (const item of this.items) {
      item.textContent = this.words[item.dataset.action ?? ""];
      // Not `disabled`, which would hide the items from the keyboard and from screen readers.
      item.setAttribute("aria-disabled", String(!this.canExport));
    }
  }

  /** @param {number} index Counted from the end if negative. */
  open(index) {
    // The host may have changed its array in place, which no setter sees.
    this.translate();
    this.relabel();
    this.say("");
    this.list.hidden = false;
    this.button.setAttribute("aria-expanded", "true");
    this.float();
    this.items.at(index % this.items.length)?.focus();
  }

  /** Lifts the menu or the status, whichever shows, above the page, and keeps it beside the button. */
  float() {
    const [isOpen, speaks] = [!this.list.hidden, Boolean(this.status.textContent)];
    if (this.frame.isConnected) {
      this.list.togglePopover?.(isOpen);
      this.status.togglePopover?.(speaks);
    }
    for (const type of ["scroll", "resize"]) {
      if (isOpen || speaks) addEventListener(type, this.follow, true);
      else removeEventListener(type, this.follow, true);
    }
    if (isOpen || speaks) this.placeInView();
  }

  placeInView() {
    const box = this.list.hidden ? this.status : this.list;
    const { top, bottom, left, right } = this.button.getBoundingClientRect();
    const { offsetHeight: height, offsetWidth: width } = box;
    const isUpward = top > height && bottom + GAP + height > innerHeight;
    const start =
      right < width ? Math.min(left, document.documentElement.clientWidth - width) : right - width;
    box.style.top = `${isUpward ? top - GAP - height : bottom + GAP}px`;
    box.style.left = `${Math.max(0, start)}px`;
  }

  close() {
    if (this.list.contains(this.root.activeElement)) this.button.focus();
    this.list.hidden = true;
    this.float();
    this.button.setAttribute("aria-expanded", "false");
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const at = this.items.indexOf(/** @type {HTMLElement} */ (this.root.activeElement));
    /** @type {Record<string, number>} */
    const moves = {
      ArrowDown: at + 1,
      ArrowUp: Math.max(at, 0) - 1,
      ...(at < 0 ? {} : { Home: 0, End: -1 }),
    };
    if (event.key === "Tab") return this.close();
    if (event.key in moves) this.open(moves[event.key]);
    else if (event.key === "Escape" && !this.list.hidden) this.close();
    else return;
    event.preventDefault();
    // Escape would otherwise close the chat widget too.
    event.stopPropagation();
  }

  /** @param {string} action */
  async run(action) {
    if (!this.canExport) return;
    this.close();
    this.say(this.words.working);
    const outcome = await ACTIONS[action]({ messages: this.host.messages, lang: this.lang }).catch(
      (error) => {
        console.error(error);
        return error.name === "UnsupportedBrowser" ? "unsupported" : "failed";
      },
    );
    this.say(this.words[outcome]);
    this.statusTimer = setTimeout(() => this.say(""), SHOWN_MS);
  }

  /** @param {string} sentence */
  say(sentence) {
    clearTimeout(this.statusTimer);
    this.status.textContent = sentence;
    this.float();
  }
}
