/** The library that is kept on this device: finding it, opening it, keeping one and erasing it. */

import { byId, textButton } from "../dom.js";
import { edition } from "../engine/edition.js";
import { ask, engineIs, isDeath, latestOnly, nameOf } from "../python.js";
import { locale } from "../settings.js";
import { dismiss, notify, reportFailure, warn } from "../shell/notices.js";
import { showScreen } from "../shell/panes.js";
import { Job } from "../shell/progress.js";
import { libraryChanged, state, watch } from "../state.js";
import { t } from "../words.js";
import { areChoicesSent, choicesLost, sendChoices, takeInChoices } from "./choices.js";

// app/worker/storage.py makes it.
const FOLDER = "chatbinder";
const ERASE_TRIES = 10;
const PAUSE_MILLISECONDS = 200;

export const store = {
  /** Whether this browser holds a library, be it open or not. */
  exists: false,
  /** @type {Job | null} Opening or keeping it. */
  job: null,
  /** How many changes are on their way to it. */
  writing: 0,
  onChange: () => {},
};
/** @type {import("../protocol.js").Attached | null} Set while the open library is the kept one. */
let attached = null;
/** @type {Promise<unknown> | null} */
let restoring = null;
/** Whether it is unopened only because Python could not start. */
let isPutOff = false;

export const isKept = () => attached !== null;
/** Whether something is under way beside which the library must not be changed, saved or erased. */
export const isBusy = () => state.reading || state.exporting || store.job !== null;
export const isKeptWhole = () => Boolean(attached?.keeps_files);

const saveChoices = latestOnly(() => sendChoices().catch(explain).then(announce));
watch(["choices", "places", "reading"], () => {
  announce();
  // While Python is read into again after a restart, it does not know every conversation yet.
  if (!state.reading) saveChoices();
});

/** `<html data-library>` is "kept" only while there is nothing left to store. */
function announce() {
  const { dataset } = document.documentElement;
  const isStoring = state.reading || store.job || store.writing || !areChoicesSent();
  if (attached) dataset.library = isStoring ? "storing" : "kept";
  else delete dataset.library;
  store.onChange();
}

/**
 * Makes a change that the kept library, if there is one, has to take.
 * @param {() => Promise<unknown>} change
 */
export async function writing(change) {
  store.writing++;
  announce();
  await change().catch(explain);
  store.writing--;
  announce();
}

/** Opens the kept library, if there is one, once for each Python. It never rejects. */
export function restored() {
  restoring ??= exists().then((found) => (found ? attach(false, false) : undefined));
  return restoring;
}

export function restarted() {
  if (attached || store.job || isPutOff) restoring = null;
  isPutOff = false;
  attached = null;
  announce();
}

/** The library has been closed. What is stored stays. */
export function detached() {
  store.job?.cancel();
  if (attached) offerToOpen("keep.closed", false);
  attached = null;
  restoring = Promise.resolve();
  choicesLost();
  announce();
}

/**
 * @param {boolean} withFiles
 * @returns {Promise<boolean>} Whether it is kept now. If not, a first attempt leaves nothing behind.
 */
export async function keep(withFiles) {
  await restored();
  await attach(true, withFiles, !(await exists()));
  return isKept();
}

/** @returns {Promise<boolean>} False if another tab holds on to it. */
export async function erase() {
  for (let tries = 0; tries < ERASE_TRIES && (await exists()); tries++) {
    const root = await navigator.storage.getDirectory();
    const pause = () => new Promise((resolve) => setTimeout(resolve, PAUSE_MILLISECONDS));
    await root.removeEntry(FOLDER, { recursive: true }).catch(pause);
  }
  return !(await exists());
}

async function exists() {
  try {
    // A one-file edition's worker has no origin, and so no storage.
    store.exists =
      edition.kind === "site" &&
      !!(await (await navigator.storage.getDirectory()).getDirectoryHandle(FOLDER));
  } catch {
    store.exists = false;
  }
  announce();
  return store.exists;
}

/**
 * @param {boolean} create
 * @param {boolean} with_files
 * @param {boolean} isFirst Whether nothing was stored before. A failure is then told once nothing is left of it.
 */
async function attach(create, with_files, isFirst = false) {
  const label = t(create ? "keep.keeping" : "keep.opening");
  const job = new Job(label);
  store.job = job;
  dismiss("keep");
  announce();
  try {
    const found = await ask(
      "attach",
      { create, with_files, locale: locale() },
      { signal: job.signal, onEvent: (event) => job.show(label, event) },
    );
    if (isFirst && !found.count) await erase();
    if (found.problem) warn("keep", t("keep.unusable", { problem: found.problem }));
    else if (found.unfinished) warn("unfinished", t("keep.unfinished"));
    if (found.warnings?.length) warn("marks", found.warnings.join(" "));
    if (!found.count) return;
    [attached, store.exists] = [found, true];
    await takeInChoices();
    if (create) choicesLost();
    if (!state.reading) await sendChoices();
    showScreen("library");
    libraryChanged();
  } catch (error) {
    isPutOff = engineIs("failed");
    const isInUse = nameOf(error) === "InUseError";
    if (isFirst && !attached && !isInUse && !isDeath(error)) await erase();
    if (isInUse) offerToOpen("keep.in_use", true);
    else if (nameOf(error) === "AbortError" && !create) offerToOpen("keep.closed", false);
    else explain(error);
  } finally {
    job.end();
    if (store.job === job) store.job = null;
    announce();
  }
}

/**
 * Conversations that were opened meanwhile join the kept ones only when the person presses Keep.
 * @param {string} key
 * @param {boolean} trouble
 */
function offerToOpen(key, trouble) {
  const onclick = async () => {
    if (state.listed.total || state.reading) return notify("keep", { text: t("keep.add_these") });
    restoring = null;
    dismiss("keep");
    await restored();
    if (attached) byId("search").focus();
  };
  const button = textButton(t("keep.open"), onclick, { id: "open-kept" });
  notify("keep", { text: t(key), trouble, extras: [button] });
}

/** @param {unknown} error */
export function explain(error) {
  const key = {
    NoRoomError: "keep.full",
    BlobStorageError: "trouble.no_room",
    NoStorageError: "keep.no_storage",
    LibraryError: "keep.damaged",
    DatabaseError: "keep.damaged",
  }[nameOf(error)];
  if (key) warn("keep", t(key));
  else reportFailure(error);
}
