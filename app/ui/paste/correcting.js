/** The form in which a pasted conversation's title, roles and texts are corrected. */

import { byId, make } from "../dom.js";
import { ask } from "../python.js";
import { reportFailure } from "../shell/notices.js";
import { t } from "../words.js";
import { withdrawOffers } from "./placing.js";
import { replace } from "./records.js";

/** @import {PastedMessage} from "../protocol.js" */

/** @param {string} key */
export async function correct(key) {
  const record = await ask("paste_of", { key });
  if (document.getElementById("correcting")) return;
  const title = make("input", { value: record.title, placeholder: t("paste.untitled"), dir: "auto" });
  const fields = record.messages.map(fieldsOf);
  const complaint = make("p", { role: "alert" });
  const dialog = make("dialog", { id: "correcting", ariaLabel: t("paste.correct") });
  const form = make(
    "form",
    { autocomplete: "off" },
    make("h2", {}, t("paste.correct")),
    make(
      "div",
      { className: "fields" },
      make("p", {}, t("paste.hint")),
      make("label", {}, make("span", {}, t("paste.title")), title),
      ...fields.flatMap(({ role, text }) => [role, text]),
    ),
    make(
      "footer",
      {},
      complaint,
      make("button", { type: "button", onclick: () => dialog.close() }, t("shell.cancel")),
      make("button", { type: "submit", className: "primary" }, t("paste.save")),
    ),
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    const messages = fields
      .map(({ id, role, text }) => ({
        id,
        role: /** @type {PastedMessage["role"]} */ (role.value),
        text: text.value.toWellFormed(),
      }))
      .filter(({ text }) => text.trim());
    if (!messages.length) return complaint.replaceChildren(t("paste.nothing_left"));
    // They would bring back the text as it was.
    withdrawOffers();
    const corrected = { ...record, title: title.value.toWellFormed(), messages };
    replace(key, corrected).then(() => dialog.close(), reportFailure);
  };
  dialog.onclose = () => dialog.remove();
  dialog.append(form);
  byId("desk").append(dialog);
  dialog.showModal();
}

/**
 * @param {PastedMessage} message
 * @param {number} index
 */
function fieldsOf({ id, role, text }, index) {
  const number = index + 1;
  const roles = ["user", "assistant"].map((value) =>
    make("option", { value, selected: value === role }, t(`paste.${value}`)),
  );
  const rows = Math.min(16, text.split("\n").length + 1);
  return {
    id,
    role: make("select", { ariaLabel: t("paste.role", { number }) }, ...roles),
    text: make("textarea", {
      value: text,
      rows,
      dir: "auto",
      spellcheck: false,
      ariaLabel: t("paste.text", { number }),
    }),
  };
}
