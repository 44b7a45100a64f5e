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
  return lines.map((line) => make("li", {}, line));
}
