/** <chatbinder-export>: an export menu for any chat widget. Until it is turned on, this file is all that loads. */

const PROPERTIES = /** @type {const} */ (["conversationExport", "messages", "busy"]);

export class ChatbinderExport extends HTMLElement {
  static observedAttributes = ["conversation-export", "busy", "lang"];

  /** @type {unknown} */
  #conversationExport;
  /** @type {unknown} */
  #messages = [];
  /** @type {Promise<import("./menu.js").Menu | undefined> | undefined} */
  #menu;

  /** Only the literal `true` turns the menu on. Once set, it overrides the attribute and the global setting. */
  get conversationExport() {
    return this.#conversationExport;
  }

  set conversationExport(value) {
    this.#conversationExport = value;
    this.#update();
  }

  /** The raw message array, oldest first. */
  get messages() {
    return this.#messages;
  }

  set messages(value) {
    this.#messages = value;
    this.#update();
  }

  /** True while a reply is arriving. Frameworks write `busy="false"` for false, so that is not busy. */
  get busy() {
    return !["false", undefined].includes(this.#attribute("busy"));
  }

  set busy(value) {
    if (value) this.setAttribute("busy", "");
    else this.removeAttribute("busy");
  }

  connectedCallback() {
    // A property set before the element was defined hides its accessor.
    for (const name of PROPERTIES.filter((name) => Object.hasOwn(this, name))) {
      const value = this[name];
      Reflect.deleteProperty(this, name);
      Reflect.set(this, name, value);
    }
    this.#update();
  }

  attributeChangedCallback() {
    this.#update();
  }

  /** @param {string} name */
  #attribute(name) {
    return this.getAttribute(name)?.trim().toLowerCase();
  }

  #isOn() {
    if (this.#conversationExport !== undefined) return this.#conversationExport === true;
    const attribute = this.#attribute("conversation-export");
    if (attribute !== undefined) return attribute === "" || attribute === "true";
    return Reflect.get(window, "ChatbinderConfig")?.conversationExport === true;
  }

  async #update() {
    // A framework sets several properties in one go, and only their last state counts.
    await Promise.resolve();
    if (this.isConnected && this.#isOn()) {
      this.#menu ??= import("./menu.js")
        .then(({ createMenu }) => createMenu(this))
        .catch((error) => {
          this.#menu = undefined;
          reportError(error);
          return undefined;
        });
    }
    (await this.#menu)?.update(this.isConnected && this.#isOn());
  }
}

if (!customElements.get("chatbinder-export")) customElements.define("chatbinder-export", ChatbinderExport);
