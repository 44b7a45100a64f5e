/** The modal dialogs. Each is in the page only while it is open, and takes what it showed away with it. */

import { byId } from "../dom.js";
import { translate } from "../words.js";

/** @param {string} id Of a dialog that index.html has a template for. */
export function openDialog(id) {
  document.getElementById(id)?.remove();
  const copy = document.importNode(byId(`${id}-template`, HTMLTemplateElement).content, true);
  translate(copy);
  document.querySelector("main")?.append(copy);
  const dialog = byId(id, HTMLDialogElement);
  dialog.addEventListener("close", () => dialog.remove());
  dialog.querySelector("[data-closes]")?.addEventListener("click", () => dialog.close());
  dialog.showModal();
  return dialog;
}
