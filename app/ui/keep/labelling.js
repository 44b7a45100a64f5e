/** Renaming, starring, tagging and removing conversations, and naming their projects. */

import { byId, make } from "../dom.js";
import { focusList } from "../find/list.js";
import { amend, closeLibrary } from "../open/reading.js";
import { ask } from "../python.js";
import { moreGroups } from "../shell/menu.js";
import { showScreen } from "../shell/panes.js";
import { state, update } from "../state.js";
import { t } from "../words.js";
import { forgetAll } from "./controls.js";
import { isKept, store, writing } from "./store.js";

/** @import {Labelling} from "../protocol.js" */

export function setUp() {
  const isBusy = () => state.reading || state.exporting || store.job !== null;
  moreGroups.conversation.push((key) => ({
    items: [
      { label: t("label.edit"), action: () => edit(key), disabled: isBusy() },
      { label: t("label.remove"), action: () => remove([key]), disabled: isBusy() },
    ],
  }));
  moreGroups.library.push(() => {
    const keys = [...state.ticked];
    const label = t("label.remove_ticked", { count: keys.length });
    return { items: keys.length ? [{ label, action: () => remove(keys), disabled: isBusy() }] : [] };
  });
}

/**
 * @param {string} name
 * @param {string} value
 * @param {string} [placeholder]
 */
function field(name, value, placeholder = "") {
  const input = make("input", { name, value, placeholder, dir: "auto", maxLength: 300 });
  return { input, label: make("label", {}, make("span", {}, t(`label.${name}`)), input) };
}

/** @param {string} key */
async function edit(key) {
  const { labelling, own_title, own_project } = await ask("labelled", { key });
  const title = field("title", labelling.title, own_title);
  const tags = field("tags", labelling.tags.join(", "));
  const project = field("project", labelling.project, own_project);
  const star = make("input", { name: "starred", type: "checkbox", checked: labelling.starred });
  const cancel = make("button", { type: "button" }, t("shell.cancel"));
  const form = make(
    "form",
    { method: "dialog", autocomplete: "off" },
    make("h2", {}, t("label.heading")),
    title.label,
    tags.label,
    own_project && project.label,
    make("label", { className: "check" }, star, make("span", {}, t("find.starred"))),
    !isKept() && make("p", {}, t("label.not_kept")),
    make("div", {}, cancel, make("button", { className: "primary" }, t("label.save"))),
  );
  const dialog = make("dialog", { id: "labelling", ariaLabel: t("label.heading") }, form);
  form.onsubmit = () =>
    relabel(key, {
      title: title.input.value,
      tags: tags.input.value.split(/[,，、،]/),
      project: project.input.value,
      starred: star.checked,
    });
  cancel.onclick = () => dialog.close();
  dialog.onclose = () => dialog.remove();
  byId("desk").append(dialog);
  dialog.showModal();
}

/**
 * @param {string} key
 * @param {Labelling} labelling
 */
function relabel(key, labelling) {
  writing(async () => {
    await amend(() => ask("label", { key, labelling }));
    update({ revision: state.revision + 1 });
  });
}

/** @param {string[]} keys */
function remove(keys) {
  if (!confirm(t("label.confirm_remove", { count: keys.length }))) return;
  const gone = new Set(keys);
  writing(async () => {
    const left = await amend(() => ask("erase", { keys }));
    if (!left && isKept()) return forgetAll();
    if (!left) {
      closeLibrary();
      return showScreen("welcome");
    }
    update({
      revision: state.revision + 1,
      open: gone.has(state.open ?? "") ? null : state.open,
      ticked: new Set([...state.ticked].filter((key) => !gone.has(key))),
      choices: new Map([...state.choices].filter(([key]) => !gone.has(key))),
      places: new Map([...state.places].filter(([key]) => !gone.has(key))),
    });
    focusList();
    if (isKept()) await ask("purge", {});
  });
}
