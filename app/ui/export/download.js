/** Runs an export, hands the result to the browser, and says how it went. */

import { make, saveAs } from "../dom.js";
import { ask, isDeath, nameOf, restartIfHeldUp, whenDownloading } from "../python.js";
import { dismiss, foldedReport, notify, reportFailure, toast, warn } from "../shell/notices.js";
import { Job } from "../shell/progress.js";
import { allChoices, state, update, watch } from "../state.js";
import { t } from "../words.js";
import { exportOptions } from "./template.js";

/**
 * @import {Choice, Exported, Methods, Options, Report} from "../protocol.js"
 * @typedef {{format: string, choices: Record<string, Choice>, options: Options}} Order
 */

/** The last download's address. It is given up before the next export, which needs the room. */
let address = "";

watch(["listed"], () => state.listed.total || URL.revokeObjectURL(address));

export const canExport = () => state.listed.complete && !state.reading && !state.exporting;

/**
 * @param {string[] | Promise<string[]>} keys
 * @param {string} format
 * @param {Record<string, Choice>} [choices]
 * @param {Partial<Options>} [overrides]
 */
export async function download(keys, format, choices = allChoices(), overrides) {
  dismiss("batches");
  await run(keys, { format, choices, options: { ...(await exportOptions(format)), ...overrides } });
}

/**
 * @param {FileSystemDirectoryHandle} folder
 * @param {string[] | Promise<string[]>} keys
 * @param {string} format
 */
export async function saveInto(folder, keys, format) {
  const choices = allChoices();
  dismiss("batches");
  await asJob(async (watching) => {
    const order = { folder, format, choices, options: await exportOptions(format), keys: await keys };
    const { converted, failed, changes, report } = await ask("save_into", order, watching);
    const key = format === "files" ? "folder.done_files" : "folder.done";
    const done = t(key, { count: converted, name: folder.name });
    tell(converted ? `${done} ${changes}`.trim() : "", failed, report);
  }, explain);
}

/**
 * @template T
 * @param {(watching: {signal: AbortSignal, onEvent: (event: Methods["export"][2]) => void}) => Promise<T>} work
 * @param {(error: unknown, reached: number) => T} fail
 */
async function asJob(work, fail) {
  const job = new Job(t("export.preparing"));
  const focused = document.activeElement;
  dismiss("export");
  URL.revokeObjectURL(address);
  update({ exporting: true });
  whenDownloading((done, total) => job.show(t("export.fetching"), { done, total }));
  let reached = 0;
  try {
    return await work({
      signal: job.signal,
      onEvent(event) {
        if (event.type === "download") return job.show(t("export.fetching"), event);
        reached = event.done;
        job.show(t("export.progress", event), event.total > 1 ? event : undefined);
      },
    });
  } catch (error) {
    if (job.signal.aborted) await restartIfHeldUp();
    return fail(error, reached);
  } finally {
    job.end();
    update({ exporting: false });
    // Greying out the button, or hiding Cancel, has dropped the focus.
    if (focused instanceof HTMLElement && !document.activeElement?.matches(":not(body, #cancel)"))
      focused.focus();
  }
}

/**
 * @param {string[] | Promise<string[]>} wanted
 * @param {Order} order
 * @param {{number: number, later: string[]}} [batch] Its number, and the conversations that come after it.
 * @returns {Promise<boolean>} Whether the job ran to its end.
 */
function run(wanted, order, batch) {
  /** @type {string[]} */
  let keys = [];
  return asJob(
    async (watching) => {
      keys = await wanted;
      deliver(await ask("export", { keys, ...order }, watching), order.format, batch?.number);
      return true;
    },
    (error, reached) => {
      const tooLarge = isDeath(error) || nameOf(error) === "BlobStorageError";
      if (tooLarge && keys.length > 1) {
        const size = Math.max(1, Math.floor((reached || keys.length) / 2));
        offerBatch([...keys, ...(batch?.later ?? [])], order, size, batch?.number ?? 1, t("batch.needed"));
      } else if (tooLarge) warn("export", t("export.too_large"));
      else explain(error);
      return tooLarge && keys.length === 1;
    },
  );
}

/** @param {unknown} error */
function explain(error) {
  const name = nameOf(error);
  const key = {
    DownloadError: "export.offline",
    PatternError: "export.pattern",
    PermissionError: "folder.refused",
    OutputError: "folder.failed",
    WordLimitError: "context.too_few",
    UnavailableError: "export.absent",
  }[name];
  if (name === "AbortError") toast(t("export.cancelled"));
  else if (key) warn("export", t(key, { detail: Object(error).message }));
  else reportFailure(error);
}

/**
 * @param {Exported} exported
 * @param {string} format
 * @param {number} [batch]
 */
function deliver({ file, name, converted, failed, report }, format, batch) {
  const saved = batch ? name.replace(/(?=\.\w+$)/, ` (${batch})`) : name;
  if (file) address = saveAs(file, saved);
  const key = format === "files" ? "export.done_files" : "export.done";
  tell(file ? t(key, { count: converted, name: saved }) : "", failed, report);
}

/**
 * @param {string} done Empty if nothing was exported.
 * @param {number} failed
 * @param {Report} report
 */
function tell(done, failed, report) {
  const sentences = [done || t("export.nothing")];
  if (failed) sentences.push(t("export.failed", { count: failed }));
  const details = foldedReport(t("report.title"), report);
  if (details && !done) details.open = true;
  notify("export", { text: sentences.join(" "), trouble: !done || failed > 0, extras: [details] });
}

/**
 * Each batch takes a click, which lets the last one be saved before its memory is given up.
 * @param {string[]} keys
 * @param {Order} order
 * @param {number} size
 * @param {number} number
 * @param {string} text
 */
function offerBatch(keys, order, size, number, text) {
  const total = number - 1 + Math.ceil(keys.length / size);
  const button = make("button", { id: "next-batch", type: "button" }, t("batch.next", { number, total }));
  button.disabled = !canExport();
  button.onclick = async () => {
    const later = keys.slice(size);
    if (!(await run(keys.slice(0, size), order, { number, later }))) return;
    if (later.length) offerBatch(later, order, size, number + 1, t("batch.left", { count: later.length }));
    else dismiss("batches");
    document.getElementById("next-batch")?.focus();
  };
  warn("batches", text, button);
}

watch(["listed", "reading", "exporting"], () => {
  document.getElementById("next-batch")?.toggleAttribute("disabled", !canExport());
});
