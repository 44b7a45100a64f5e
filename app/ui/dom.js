/** Finding and making elements. Strings given to `make` are always text, never markup. */

/**
 * @template {Element} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [_kind] For the type checker.
 */
export function byId(id, _kind) {
  return /** @type {T} */ (/** @type {unknown} */ (document.getElementById(id)));
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {NoInfer<Partial<HTMLElementTagNameMap[K]>>} [properties]
 * @param {...(Node | string | false | null | undefined)} children
 * @returns {NoInfer<HTMLElementTagNameMap[K]>}
 */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  for (const child of children) if (child) element.append(child);
  return element;
}

/**
 * Gives an element the text of a catalogue entry, from the next translation of the page on.
 * @template {HTMLElement} T
 * @param {T} element
 * @param {string} key
 */
export function worded(element, key) {
  element.dataset.t = key;
  return element;
}

/**
 * @param {HTMLElement} element
 * @param {string | false} text With none, the element is hidden.
 */
export function showText(element, text) {
  Object.assign(element, { hidden: !text, textContent: text || "" });
}

/**
 * @param {string} text
 * @param {() => void} onclick
 * @param {Partial<HTMLButtonElement>} [properties]
 */
export function textButton(text, onclick, properties) {
  return make("button", { type: "button", onclick, ...properties }, text);
}

/**
 * A button that shows one of index.html's icons.
 * @param {string} icon
 * @param {string} label
 * @param {(button: HTMLButtonElement) => void} action
 */
export function iconButton(icon, label, action) {
  const button = make("button", { type: "button", className: "round", ariaLabel: label, title: label });
  button.innerHTML = `<svg class="icon" aria-hidden="true"><use href="#icon-${icon}"/></svg>`;
  button.onclick = () => action(button);
  return button;
}

/** @param {string[]} lines */
export function bullets(lines) {
  return make("ul", {}, ...lines.map((line) => make("li", {}, line)));
}

/**
 * @param {string} summary
 * @param {...Node} content
 */
export function fold(summary, ...content) {
  return make("details", {}, make("summary", {}, summary), ...content);
}

/**
 * Hands a file to the browser as a download.
 * @param {Blob} file
 * @param {string} name
 * @returns {string} An address, which holds the file's bytes until it is revoked.
 */
export function saveAs(file, name) {
  const href = URL.createObjectURL(file);
  make("a", { href, download: name }).click();
  return href;
}
