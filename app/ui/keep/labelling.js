/** Renaming, starring, tagging and removing conversations, and naming their projects. */

import { byId } from "../dom.js";
import { focusList } from "../find/list.js";
import { amend, closeLibrary } from "../open/reading.js";
import { ask } from "../python.js";
import { openDialog } from "../shell/dialog.js";
import { moreGroups } from "../shell/menu.js";
import { letGo, libraryChanged, state, update } from "../state.js";
import { t } from "../words.js";
import { forgetAll } from "./controls.js";
import { isBusy, isKept, writing } from "./store.js";

export function setUp() {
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

/** @param {string} key */
async function edit(key) {
  const { labelling, own_title, own_project } = await ask("labelled", { key });
  const dialog = openDialog("labelling");
  const [title, tags, project, star] = dialog.querySelectorAll("input");
  Object.assign(title, { value: labelling.title, placeholder: own_title });
  Object.assign(project, { value: labelling.project, placeholder: own_project });
  tags.value = labelling.tags.join(", ");
  star.checked = labelling.starred;
  byId("project-field").hidden = !own_project;
  byId("not-kept").hidden = isKept();
  dialog.onsubmit = () => {
    const names = { title: title.value, tags: tags.value.split(/[,，、،]/), project: project.value };
    const labelling = { ...names, starred: star.checked };
    writing(() => amend(() => ask("label", { key, labelling })).then(libraryChanged));
  };
}

/** @param {string[]} keys */
function remove(keys) {
  if (!confirm(t("label.confirm_remove", { count: keys.length }))) return;
  const gone = new Set(keys);
  writing(async () => {
    const left = await amend(() => ask("erase", { keys }));
    if (!left) return isKept() ? forgetAll() : closeLibrary();
    letGo(keys);
    update({
      revision: state.revision + 1,
      choices: new Map([...state.choices].filter(([key]) => !gone.has(key))),
      places: new Map([...state.places].filter(([key]) => !gone.has(key))),
    });
    focusList();
    if (isKept()) await ask("purge", {});
  });
}
