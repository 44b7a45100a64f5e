/** Hands files to Python, and hands them over again if Python has to be restarted. */

import { bullets, byId } from "../dom.js";
import { choicesLost, sendChoices, takeInChoices } from "../keep/choices.js";
import { detached, isKept, isKeptWhole, restarted, restored } from "../keep/store.js";
import { ask, engineIs, isDeath, nameOf, restart, whenDead } from "../python.js";
import { dismiss, dismissAll, focusAbove, reportFailure, warn } from "../shell/notices.js";
import { showPane, showScreen } from "../shell/panes.js";
import { Job } from "../shell/progress.js";
import { forget, letGo, libraryChanged, state, update } from "../state.js";
import { t } from "../words.js";
import { forgetTold, tellOfAdded, tellOfTroubles } from "./outcome.js";

/**
 * @import {Picked} from "../protocol.js"
 * @typedef {{files: Picked[], read: boolean, example?: boolean, again?: boolean, redo?: () => Promise<unknown>}} Drop
 * Files that were given together, or a change that the person made between two drops.
 */

// Listing sorts the whole library, so the pauses between listings grow with it, from the one to the other.
const [SHORTEST_PAUSE, LONGEST_PAUSE] = [400, 2000];
// Deaths that no file can be blamed for are not answered with restarts for ever.
const MOST_DEATHS_A_MINUTE = 3;
const MOST_NAMES = 20;

/** @type {Drop[]} */
let drops = [];
/** @type {Job | null} */
let job = null;
/** @type {Picked | undefined} The file that Python is reading. */
let inHand;
/** @type {string[]} */
let leftOut = [];
/** @type {number[]} */
let deaths = [];
/** @type {Set<string>} The files and folders whose reading was stopped, or never begun. */
const unread = new Set();

whenDead(recover);

/** @param {Picked[]} files */
export function openFiles(files) {
  if (!files.length) return warn("input", t("trouble.no_files"));
  enqueue({ files, read: false });
}

export async function openExample() {
  await restored();
  if (!isKept()) enqueue({ files: [], read: false, example: true });
}

/** @param {() => Promise<unknown>} redo Puts a pasted conversation into the library, now and after a restart. */
export function openPaste(redo) {
  enqueue({ files: [], read: false, redo });
}

/**
 * Changes the library, now and again after a restart.
 * @template T
 * @param {() => Promise<T>} redo
 */
export async function amend(redo) {
  const result = await redo();
  drops.push({ files: [], read: true, redo });
  return result;
}

export function closeLibrary() {
  job?.cancel();
  job?.end();
  [drops, job, inHand, leftOut] = [[], null, undefined, []];
  unread.clear();
  forgetTold();
  ask("clear", {}).catch(reportFailure);
  dismissAll();
  detached();
  update({ reading: false });
  forget();
  showScreen("welcome");
}

/** @param {Drop} drop */
function enqueue(drop) {
  // The example never mixes with someone's own conversations, nor do old complaints with a fresh start.
  const fruitless = state.listed.complete && !state.listed.total && !state.reading;
  if (!isKept() && (fruitless || drops.some(({ example }) => example))) closeLibrary();
  drops.push(drop);
  if (engineIs("failed")) startAgain();
  else showAndRead();
}

/** After a start that failed or hangs. Files that were given meanwhile are read now. */
export function startAgain() {
  job?.end();
  job = null;
  restart();
  restarted();
  if (nextDrop()) showAndRead();
  else restored();
}

function showAndRead() {
  const wasWelcome = document.body.dataset.screen === "welcome";
  showScreen("library");
  showPane("list");
  // On a touch screen, focusing the search box would cover the list with a keyboard.
  if (wasWelcome) byId(matchMedia("(pointer: coarse)").matches ? "list-view" : "search").focus();
  if (!job) readAll();
}

async function readAll() {
  const mine = new Job(t(engineIs("ready") ? "status.reading" : "open.starting"));
  job = mine;
  update({ reading: true, listed: { ...state.listed, complete: false } });
  await restored();
  for (let drop = nextDrop(); drop && job === mine; drop = nextDrop()) {
    try {
      // A merge may rename messages, and the library then moves their marks.
      if (state.listed.total && !drop.again) await sendChoices();
      const hadSome = state.listed.total > 0 || isKept();
      const added = await (drop.redo ? drop.redo().then(() => null) : read(drop, mine));
      if (added && hadSome && !drop.again) tellOfAdded(added);
      for (const name of namesIn(drop)) unread.delete(name);
      if (!unread.size) dismiss("stopped");
    } catch (error) {
      if (job !== mine) return;
      // The files wait for another try.
      if (engineIs("failed")) return waitForStart(mine);
      for (const name of drops.filter(({ read }) => !read).flatMap(namesIn)) unread.add(name);
      drops = drops.filter((other) => other.read || other === drop);
      tellOfStop(error);
    }
    drop.read = true;
    // A saved library brings left-out messages, which must be known before anything can be exported.
    await takeInChoices().catch(reportFailure);
    if (!drop.again && (state.open || state.ticked.size)) await forgetAbsent().catch(reportFailure);
  }
  if (job !== mine) return;
  [job, inHand] = [null, undefined];
  if (document.activeElement === byId("cancel")) focusAbove();
  mine.end();
  if (leftOut.length) forgetAbsent().catch(reportFailure);
  update({ reading: false, revision: state.revision + 1 });
  await tellOfTroubles().catch(reportFailure);
}

/** @param {Job} mine */
function waitForStart(mine) {
  job = null;
  mine.end();
  update({ reading: false });
  showScreen("welcome");
}

const nextDrop = () => drops.find(({ read }) => !read);

/** @param {Drop} drop */
const namesIn = ({ files }) => files.map(({ path }) => path.split("/")[0]);

/**
 * @param {Drop} drop
 * @param {Job} mine
 */
async function read(drop, mine) {
  const { signal } = mine;
  if (drop.example) {
    const file = new File([await ask("example", {}, { signal })], "example.zip");
    drop.files = [{ file, path: file.name }];
  }
  const { files } = drop;
  const began = performance.now();
  let due = began;
  return ask(
    "add",
    { files, dismissed: !document.getElementById("notice-input") },
    {
      signal,
      onEvent(event) {
        if (event.type === "file") {
          inHand = files[event.index];
          return;
        }
        mine.show(t("open.progress", { count: state.listed.total - state.listed.private }), event);
        const now = performance.now();
        if (state.listed.total && now < due) return;
        due = now + Math.min(Math.max(2 * (now - began), SHORTEST_PAUSE), LONGEST_PAUSE);
        libraryChanged();
      },
    },
  );
}

/** A merge may regroup a conversation, and one may have been listed before its file stopped Python. */
async function forgetAbsent() {
  letGo(await ask("absent", { keys: [...state.ticked, state.open ?? ""] }));
}

/** @param {unknown} error */
function tellOfStop(error) {
  const causes = {
    AbortError: "open.cancelled",
    BlobStorageError: "trouble.no_room",
    NoRoomError: "keep.full",
  };
  const key = Reflect.get(causes, nameOf(error));
  if (key) warn("stopped", t(key), bullets([...unread].slice(0, MOST_NAMES)));
  else if (!isDeath(error)) reportFailure(error);
  if (!engineIs("ready")) showScreen("welcome");
}

/** @param {boolean} [forced] */
function recover(forced) {
  const culprit = forced ? undefined : inHand;
  job?.end();
  [job, inHand] = [null, undefined];
  deaths = [
    ...deaths.filter((time) => performance.now() - time < 60_000),
    ...(culprit || forced ? [] : [performance.now()]),
  ];
  if (culprit) {
    leftOut.push(culprit.path);
    update({ open: null });
  }
  if (isKeptWhole()) drops = drops.filter(({ read }) => !read);
  drops = drops.map((drop) => ({
    ...drop,
    files: drop.files.filter((file) => file !== culprit),
    read: false,
    again: true,
  }));
  drops = drops.filter(({ files, example, redo }) => files.length || example || redo);
  restart();
  restarted();
  choicesLost();
  if (deaths.length > MOST_DEATHS_A_MINUTE) {
    deaths = [];
    closeLibrary();
    return warn("recovery", t("trouble.gave_up"));
  }
  const text = culprit ? t("trouble.left_out", { files: leftOut.join(", ") }) : t("trouble.restarted");
  if (!forced) warn("recovery", text);
  readAll();
}
