/** Picking a Word template. One that cannot be used is refused at once, and not at the export. */

import { make, showText, worded } from "../dom.js";
import { ask } from "../python.js";
import { locale, optionNamed, options, remember, settings } from "../settings.js";
import { reportFailure } from "../shell/notices.js";

/** @type {Promise<void> | undefined} Of the file last picked, while it is being looked at. */
let checking;

/**
 * The options with the template, for a format that uses it.
 * @param {string} format
 */
export async function exportOptions(format) {
  if (!optionNamed("template")?.formats.includes(format)) return options();
  await checking;
  return Object.assign(options(), { template: settings.template });
}

/** @param {HTMLInputElement} field */
export function templatePicker(field) {
  const refusal = make("p", { id: "template-refusal", className: "ribboned", role: "alert", hidden: true });
  const remove = make("button", { id: "remove-template", type: "button", className: "link" });
  field.accept = ".docx,.dotx";

  async function take() {
    const file = field.files?.[0];
    refusal.hidden = true;
    const problem = file ? await ask("template_problem", { file, language: locale().language }) : "";
    const template = file && !problem ? await base64(file) : "";
    if (file !== field.files?.[0]) return;
    showText(refusal, problem);
    remember({ template });
  }
  field.onchange = () => {
    const own = take()
      .catch(reportFailure)
      .finally(() => {
        if (checking === own) checking = undefined;
        draw();
      });
    checking = own;
  };
  remove.onclick = () => {
    remember({ template: "" });
    field.focus();
  };

  function draw() {
    remove.hidden = !settings.template;
    if (!settings.template && !checking) field.value = "";
    if (field.disabled) refusal.hidden = true;
  }
  return { element: make("div", {}, refusal, worded(remove, "options.remove_template")), draw };
}

/**
 * @param {File} file
 * @returns {Promise<string>}
 */
function base64(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",").at(-1) ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}
