/** Picking a Word template. One that cannot be used is refused at once, and not at the export. */

import { make, worded } from "../dom.js";
import { ask } from "../python.js";
import { locale, remember, settings } from "../settings.js";

/** @param {HTMLInputElement} field */
export function templatePicker(field) {
  const refusal = make("p", { id: "template-refusal", role: "alert", hidden: true });
  const remove = make("button", { id: "remove-template", type: "button", className: "link" });
  let checking = 0;
  field.accept = ".docx,.dotx";

  field.onchange = async () => {
    const file = field.files?.[0];
    refusal.hidden = true;
    checking++;
    try {
      const problem = file ? await ask("template_problem", { file, language: locale().language }) : "";
      const template = file && !problem ? await base64(file) : "";
      if (file !== field.files?.[0]) return;
      Object.assign(refusal, { hidden: !problem, textContent: problem });
      remember({ template });
    } finally {
      checking--;
      draw();
    }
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
