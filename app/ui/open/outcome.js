/** Says what reading has added, and what it had to skip. */

import { bullets } from "../dom.js";
import { ask } from "../python.js";
import { locale } from "../settings.js";
import { dismiss, foldedReport, notify, warn } from "../shell/notices.js";
import { watch } from "../state.js";
import { t } from "../words.js";

/** The counts of skipped conversations that were last told. */
let toldSkipped = "";

// Someone may change the language in order to understand the complaint.
watch(["language"], () => document.querySelector("#notice-input ul") && tellOfTroubles());

export function forgetTold() {
  toldSkipped = "";
}

/** @param {import("../protocol.js").Added} added */
export function tellOfAdded({ fresh, grown, unchanged }) {
  if (fresh + grown) notify("added", { text: t("open.added", { fresh, grown, unchanged }) });
  else if (unchanged) notify("added", { text: t("open.nothing_new", { count: unchanged }) });
  else dismiss("added");
}

export async function tellOfTroubles() {
  const { problems, skipped, empty, failed } = await ask("troubles", { locale: locale() });
  if (problems.length) warn("input", t("open.problems", { count: problems.length }), bullets(problems));
  else dismiss("input");
  const isNews = toldSkipped !== `${empty} ${failed}` || document.getElementById("notice-skipped");
  toldSkipped = `${empty} ${failed}`;
  if (empty + failed && isNews) {
    const counts = [
      failed && t("open.failed", { count: failed }),
      empty && t("open.empty", { count: empty }),
    ];
    const extras = [foldedReport(t("report.which"), skipped)];
    notify("skipped", { text: counts.filter(Boolean).join(" "), trouble: failed > 0, extras });
  }
}
