/** Puts a message's HTML in the page, with what reading adds to it: copy buttons and the math font. */

import { iconButton } from "../dom.js";
import { loader } from "../engine/edition.js";
import { toast, warn } from "../shell/notices.js";
import { t } from "../words.js";
import { addParagraphBoxes } from "./paragraphs.js";

const MATH_FONT = "math.woff2";
// A line this long may not fit a phone.
const LONG_LINE = /.{30}/;

let hasAskedForFont = false;

/**
 * @param {HTMLElement} element
 * @param {string} html
 * @param {boolean} clipped Whether its end is cut off, perhaps within code.
 */
export function fillProse(element, html, clipped) {
  // The HTML writer has escaped all chat text, and the page's policy would run no script in any case.
  element.innerHTML = html;
  for (const block of element.querySelectorAll("pre")) {
    const code = block.querySelector("code");
    const text = code?.textContent ?? "";
    // What may scroll must be within the keyboard's reach.
    if (code && LONG_LINE.test(text)) code.tabIndex = 0;
    if (!(clipped && block === element.lastElementChild))
      block.append(iconButton("copy", t("copy.code"), () => copy(text)));
  }
  addParagraphBoxes(element);
  if (element.querySelector("math")) loadMathFont();
}

/** @param {string} text */
async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    toast(t("copy.done"));
  } catch {
    warn("clipboard", t("copy.code_refused"));
  }
}

async function loadMathFont() {
  if (hasAskedForFont || !loader.has(MATH_FONT)) return;
  hasAskedForFont = true;
  try {
    const data = await (await loader.load(MATH_FONT)).arrayBuffer();
    document.fonts.add(await new FontFace("Chatbinder Math", data).load());
  } catch {
    // With no network, the system's math font serves.
  }
}
