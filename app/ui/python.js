/** The page's typed line to the engine. */

import { startEngine } from "./engine/client.js";
import { responds } from "./engine/connection.js";
import { Pool } from "./engine/pool.js";

/** @import {Methods} from "./protocol.js" */

/** @type {(forced?: boolean) => void} */
let onDeath = () => {};
/** @type {import("./engine/loader.js").OnProgress} */
let onDownload = () => {};
const engine = startEngine({ onDeath: () => onDeath() });

/** @type {(value?: unknown) => void} */
let onReady = () => {};
/** Resolves when Python is first up, however many tries that takes. */
export const started = new Promise((resolve) => {
  onReady = resolve;
});

/** @type {(ready: Promise<void>) => void} */
let onStart = () => {};

/** @param {Promise<void>} ready */
function announce(ready) {
  const { dataset } = document.documentElement;
  dataset.engine = "starting";
  ready.then(
    () => {
      Object.assign(dataset, { engine: "ready", workers: 0 });
      new Pool(engine, ({ done, total }) => onDownload(done, total));
      onReady();
    },
    () => ready === engine.ready && Object.assign(dataset, { engine: "failed" }),
  );
  onStart(ready);
}

announce(engine.ready);

/** @param {typeof onStart} follow Called for the start that is under way, and for each later one. */
export function whenStarting(follow) {
  onStart = follow;
  follow(engine.ready);
}

/** @param {"ready" | "failed"} stage */
export const engineIs = (stage) => document.documentElement.dataset.engine === stage;

/** Starts a new Python, with an empty library. */
export const restart = () => announce(engine.restart());

/** @param {typeof onDownload} show Called while a worker of the pool fetches Typst or a font. */
export function whenDownloading(show) {
  onDownload = show;
}

/** After a job is cancelled. Where there was no pool to run it, Typst may be holding up Python itself. */
export async function restartIfHeldUp() {
  const { ready } = engine;
  if (!(await responds(engine)) && ready === engine.ready) onDeath(true);
}

/** @param {typeof onDeath} recover `forced` if it was ended on purpose. */
export function whenDead(recover) {
  onDeath = recover;
}

/**
 * Calls wait until Python is up. Running out of memory counts as a death, since only a restart frees the heap.
 * @template {keyof Methods} M
 * @param {M} method
 * @param {Methods[M][0]} params
 * @param {{onEvent?: (event: Methods[M][2]) => void, signal?: AbortSignal}} [options]
 * @returns {Promise<Methods[M][1]>}
 */
export async function ask(method, params, options) {
  try {
    return await engine.call(method, params, options);
  } catch (error) {
    if (nameOf(error) === "MemoryError") onDeath();
    throw error;
  }
}

/** @param {unknown} error */
export const nameOf = (error) => (error instanceof Error ? error.name : "");

/** @param {unknown} error */
export const isDeath = (error) => ["EngineDied", "MemoryError"].includes(nameOf(error));

/**
 * Runs `task` one at a time. Requests made meanwhile become one more run, so Python never has a backlog of
 * searches that nobody wants any more.
 * @param {(isStale: () => boolean) => Promise<void>} task
 */
export function latestOnly(task) {
  let running = false;
  let wanted = false;
  return async () => {
    wanted = true;
    if (running) return;
    running = true;
    try {
      while (wanted) {
        wanted = false;
        await task(() => wanted);
      }
    } finally {
      running = false;
    }
  };
}
