/** Where a paste goes: the likely place at once, and a notice that offers the others. */

import { byId, textButton } from "../dom.js";
import { ask, isDeath } from "../python.js";
import { openConversation } from "../read/reader.js";
import { locale } from "../settings.js";
import { dismiss, notify, reportFailure, toast, warn } from "../shell/notices.js";
import { Job } from "../shell/progress.js";
import { state, watch } from "../state.js";
import { t } from "../words.js";
import { begin, isPasted, replace } from "./records.js";

/**
 * @import {Paste, Pasted} from "../protocol.js"
 * @typedef {Record<string, string>} Flavours The clipboard's texts, by media type.
 * @typedef {{key: string, record: Paste}} Held A pasted conversation.
 * @typedef {{onto: Held | null, role: "user" | "assistant" | null}} Place
 * @typedef {{flavours: Flavours, previous: Held | null, count: number}} Clip
 */

/** Each paste builds on the one before it. */
let queue = Promise.resolve();

// The offers are about the conversation in view.
watch(["open"], withdrawOffers);

export function withdrawOffers() {
  dismiss("pasted");
}

/**
 * @param {Flavours} flavours
 * @param {boolean} adding Whether the person asked to add it to the open conversation.
 */
export function paste(flavours, adding) {
  const inView = byId("reader").offsetParent ? state.open : null;
  inTurn(async (signal) => {
    const previous = isPasted(inView)
      ? { key: inView, record: await ask("paste_of", { key: inView }, { signal }) }
      : null;
    const alone = await read(flavours, { onto: null, role: null }, signal);
    if (!alone) return;
    const clip = { flavours, previous, count: alone.record.messages.length };
    const [{ role }] = alone.record.messages;
    const awaitsAnswer = previous?.record.messages.at(-1)?.role === "user";
    if (clip.count > 1 && adding) await put(clip, { onto: previous, role: null }, signal);
    else if (clip.count === 1 && (adding || awaitsAnswer))
      await put(clip, { onto: previous, role: awaitsAnswer ? "assistant" : "user" }, signal);
    else
      begin(alone.key, alone.record, () => {
        show(alone.key);
        offer(clip, { onto: null, role }, alone);
      });
  });
}

/** @param {(signal: AbortSignal) => Promise<void>} task */
function inTurn(task) {
  queue = queue.then(async () => {
    withdrawOffers();
    dismiss("paste");
    const job = new Job(t("paste.reading"));
    try {
      await task(job.signal);
    } catch (error) {
      if (isDeath(error)) warn("paste", t("paste.failed"));
      reportFailure(error);
    } finally {
      job.end();
    }
  });
}

/**
 * @param {Flavours} flavours
 * @param {Place} place
 * @param {AbortSignal} signal
 */
async function read(flavours, { onto, role }, signal) {
  const params = { flavours, onto: onto?.record ?? null, role, locale: locale() };
  const pasted = await ask("read_clipboard", params, { signal });
  return typeof pasted === "string" ? warn("paste", pasted) : pasted;
}

/**
 * @param {Clip} clip
 * @param {Place} place
 * @param {AbortSignal} signal
 * @param {Held} [undo] What takes it back from where it was put before.
 */
async function put(clip, place, signal, undo) {
  const pasted = await read(clip.flavours, place, signal);
  if (!pasted) return;
  await replace(pasted.key, pasted.record);
  show(pasted.key);
  if (undo && undo.key !== pasted.key) await replace(undo.key, undo.record);
  offer(clip, place, pasted);
}

/** @param {string} key */
function show(key) {
  // Export takes what is listed, so no search may hide the paste.
  if (state.listed.filtered) byId("clear-filters").click();
  openConversation(key);
  // In the search box, the next paste would be a search.
  byId("reader-title").focus();
}

/**
 * @param {Clip} clip
 * @param {Place} place Where it is now.
 * @param {Pasted} pasted
 */
function offer(clip, place, { key, record, known }) {
  if (known) return toast(t("paste.known"));
  const undo = place.onto ?? { key, record: { ...record, messages: [] } };
  const { previous, count } = clip;
  /** @type {Place["role"][]} */
  const roles = count > 1 ? [null] : ["user", "assistant"];
  const others = roles.filter((role) => role && role !== place.role);
  /** @type {[string, Place][]} */
  const moves = others.map((role) => [`paste.to_${role}`, { onto: place.onto, role }]);
  if (place.onto) moves.push(["paste.to_new", { onto: null, role: place.role }]);
  else if (previous)
    for (const role of roles) moves.push([`paste.onto_${role ?? "messages"}`, { onto: previous, role }]);
  const buttons = moves.map(([label, to]) => {
    const onclick = () => inTurn((signal) => put(clip, to, signal, undo));
    return textButton(t(label), onclick, { className: "link" });
  });
  const text = t(place.onto ? `paste.as_${place.role ?? "messages"}` : "paste.as_new", { count });
  if (buttons.length) notify("pasted", { text, extras: buttons });
}
