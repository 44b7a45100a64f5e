/** The workers beside the coordinator. It sends tasks as events (app/worker/pool.py), and this deals them out. */

import { connect, responds } from "./connection.js";
import { loader } from "./edition.js";
import { spawnStandalone } from "./standalone.js";

/**
 * @import {Engine} from "./connection.js"
 * @typedef {{ticket: number, job: string, data: ArrayBuffer, files: object, dropped: AbortController}} Task
 */

const MOST_WORKERS = 4;
// With Typst and a long document, a worker can take most of this.
const GIGABYTES_EACH = 2;
const IDLE_MILLISECONDS = 1500;
const NO_FILES = {};

/** None on a small device, where the coordinator does the work itself. Only Chromium tells its memory. */
export function poolSize() {
  const gigabytes =
    Reflect.get(navigator, "deviceMemory") ?? (matchMedia("(pointer: coarse)").matches ? 2 : 8);
  const size = Math.min(
    navigator.hardwareConcurrency || 1,
    Math.floor(gigabytes / GIGABYTES_EACH),
    MOST_WORKERS,
  );
  return size > 1 ? size : 0;
}

export class Pool {
  /** @type {Task[]} */
  #waiting = [];
  /** @type {Map<number, Task>} Those that wait or run. */
  #tasks = new Map();
  /** @type {Set<Engine>} Those that have started, and those that are starting. */
  #workers = new Set();
  /** @type {Map<Engine, object>} Each idle worker, and the file index that it holds. */
  #idle = new Map();
  #files = NO_FILES;
  #ready = 0;
  #stopped = false;
  /** Aborted by the first task. */
  #unused = new AbortController();

  /**
   * @param {Engine} coordinator
   * @param {(progress: {done: number, total: number}) => void} onDownload
   */
  constructor(coordinator, onDownload) {
    this.coordinator = coordinator;
    this.onDownload = onDownload;
    coordinator.call("pool", {}, { onEvent: (event) => this.#receive(event) }).catch(() => this.#stop());
    this.#fill();
  }

  async #fill() {
    for (let missing = poolSize(); missing; missing--) {
      await idle();
      await this.#start();
    }
  }

  async #start() {
    if (this.#stopped) return;
    const worker = connect({ loader, spawn: spawnStandalone, handlers: "worker.pooled" });
    this.#workers.add(worker);
    try {
      await worker.call("prepare");
    } catch {
      // The page works without it.
      this.#workers.delete(worker);
      worker.stop();
      if (!this.#workers.size)
        for (const task of this.#waiting.splice(0)) this.#fail(task, new Error("No worker"));
      return;
    }
    if (!this.#ready) worker.call("rehearse", {}, { signal: this.#unused.signal }).catch(() => {});
    this.#count(1);
    this.#idle.set(worker, NO_FILES);
    this.#deal();
  }

  #stop() {
    this.#stopped = true;
    for (const worker of this.#workers) worker.stop();
  }

  /** @param {number} change */
  #count(change) {
    this.#ready += change;
    if (this.#stopped) return;
    document.documentElement.dataset.workers = String(this.#ready);
    this.#tell("workers_ready", { count: this.#ready });
  }

  /**
   * @param {string} method
   * @param {object} params
   */
  #tell(method, params) {
    this.coordinator.call(method, params).catch(() => {});
  }

  /** @param {any} event */
  #receive({ type, ...event }) {
    if (type === "files") this.#files = event;
    else if (type === "closed") this.#files = NO_FILES;
    else if (type === "dropped") {
      this.#tasks.get(event.ticket)?.dropped.abort();
      this.#tasks.delete(event.ticket);
    } else {
      this.#unused.abort();
      const task = { ...event, files: this.#files, dropped: new AbortController() };
      this.#tasks.set(task.ticket, task);
      if (!this.#workers.size) return this.#fail(task, new Error("No worker"));
      this.#waiting.push(task);
    }
    this.#deal();
  }

  #deal() {
    this.#waiting = this.#waiting.filter(({ dropped }) => !dropped.signal.aborted);
    for (const [worker, held] of [...this.#idle].reverse()) {
      const task = this.#waiting.shift();
      if (task) {
        this.#idle.delete(worker);
        this.#run(worker, held, task);
      } else if (this.#files === NO_FILES && held !== NO_FILES) {
        this.#idle.set(worker, NO_FILES);
        // If it has died, its next task shows that.
        worker.call("close_files").catch(() => {});
      }
    }
  }

  /**
   * @param {Engine} worker
   * @param {any} held
   * @param {Task} task
   */
  async #run(worker, held, task) {
    const { ticket, job, data, dropped } = task;
    /** @type {any} */
    const files = task.files;
    /** @param {any} event */
    const onEvent = (event) =>
      event.type === "download"
        ? this.onDownload(event)
        : this.#tell("task_reached", { ticket, done: event.done });
    try {
      if (held !== files) await worker.call("use_files", { ...files, index: files.index.slice(0) });
      const result = await worker.call("run", { job, data }, { onEvent, signal: dropped.signal });
      this.#tasks.delete(ticket);
      this.#tell("task_done", { ticket, result });
    } catch (error) {
      const isSound = dropped.signal.aborted ? await responds(worker) : this.#fail(task, error);
      if (!isSound) return this.#replace(worker);
    }
    this.#idle.set(worker, files);
    this.#deal();
  }

  /**
   * Whatever else a job lets through, such as a lack of memory, leaves its worker in doubt.
   * @param {Task} task
   * @param {any} error
   * @returns {boolean} Whether the worker can go on.
   */
  #fail({ ticket }, error) {
    const cause = error.name === "DownloadError" ? "download" : "death";
    this.#tasks.delete(ticket);
    this.#tell("task_failed", { ticket, cause, message: String(error.message) });
    return cause === "download";
  }

  /** @param {Engine} worker */
  #replace(worker) {
    worker.stop();
    this.#workers.delete(worker);
    this.#count(-1);
    this.#start();
  }
}

/** Resolves once no key has been pressed and no file given for a while. */
function idle() {
  return new Promise((resolve) => {
    const listening = new AbortController();
    let timer = 0;
    const wait = () => {
      clearTimeout(timer);
      timer = setTimeout(() => resolve(listening.abort()), IDLE_MILLISECONDS);
    };
    for (const type of ["keydown", "change", "drop"])
      addEventListener(type, wait, { signal: listening.signal });
    wait();
  });
}
