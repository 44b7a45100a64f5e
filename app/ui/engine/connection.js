/**
 * The page's end of the message protocol; app/worker/calls.py is the worker's.
 *
 * A message is [kind, number, JSON text, Blobs], and {"$blob": n} in the text stands for the nth Blob.
 * An ArrayBuffer or a folder's handle may take a Blob's place.
 * To the worker: "call", "cancel", and "loaded" (what it asked for). From it: "ready", "event", "result", "error",
 * "load" and "draw" (ask for an asset and a diagram), and the bare strings "died" and "crowded"
 * (Blob storage is full).
 */

import { Renderer } from "./renderer.js";
import { missingFeatures } from "./support.js";

/**
 * @typedef {import("./loader.js").Loader} Loader
 * @typedef {(loader: Loader) => Promise<Worker>} Spawn
 * @typedef {{loader: Loader, spawn: Spawn, handlers: string, onDeath?: (error: Error) => void}} Setup
 * @typedef {{onEvent?: (event: any) => void, signal?: AbortSignal}} CallOptions
 * @typedef {{resolve: (value: any) => void, reject: (error: unknown) => void} & CallOptions} Pending
 * @typedef {ReturnType<typeof connect>} Engine
 */

const PATIENCE_MILLISECONDS = 700;

/**
 * `ready` rejects if Python cannot start. `onDeath` is called if it dies later; calls then fail until `restart`.
 * @param {Setup} setup
 */
export function connect(setup) {
  let connection = new Connection(setup);
  return {
    get ready() {
      return connection.ready;
    },
    /** @type {(method: string, params?: unknown, options?: CallOptions) => Promise<any>} */
    call: (method, params = {}, options = {}) => connection.call(method, params, options),
    restart() {
      connection.end(named("EngineDied", "The engine was restarted."));
      connection = new Connection(setup);
      return connection.ready;
    },
    stop: () => connection.end(named("EngineDied", "The engine was stopped.")),
  };
}

/**
 * Whether a worker gets back to its messages soon. Nothing can interrupt Typst but the end of its worker.
 * @param {Engine} engine
 */
export function responds(engine) {
  const answered = engine.call("ping", {}, { signal: AbortSignal.timeout(PATIENCE_MILLISECONDS) });
  return answered.then(
    () => true,
    () => false,
  );
}

/** One worker, from its start to its end. */
class Connection {
  /** @param {Setup} setup */
  constructor(setup) {
    this.setup = setup;
    /** @type {Map<number, Pending>} Number 0 is the start itself. */
    this.pending = new Map();
    this.lastNumber = 0;
    this.renderer = new Renderer();
    /** @type {unknown} Why it ended. */
    this.ended = null;
    /** @type {Promise<void>} */
    this.ready = new Promise((resolve, reject) => this.pending.set(0, { resolve, reject }));
    // A failed start reaches every call too, so nobody has to wait on `ready`.
    this.ready.catch(() => {});
    // Calls wait in the port until the worker listens.
    const { port1, port2 } = new MessageChannel();
    this.port = port1;
    this.port.onmessage = ({ data }) => this.receive(data);
    this.start(port2).catch((error) => this.end(error));
  }

  /** @param {MessagePort} port */
  async start(port) {
    const missing = missingFeatures();
    if (missing.length) throw named("UnsupportedBrowser", missing.join(", "));
    this.worker = await this.setup.spawn(this.setup.loader);
    if (this.ended) return this.worker.terminate();
    this.worker.addEventListener("error", (event) => {
      if (this.pending.has(0)) this.end(named("EngineDied", event.message || "The worker could not start."));
    });
    this.worker.postMessage({ port, handlers: this.setup.handlers }, [port]);
  }

  /** @param {unknown} reason */
  end(reason) {
    this.ended ??= reason;
    this.worker?.terminate();
    this.renderer.end();
    this.port.close();
    for (const { reject } of this.pending.values()) reject(reason);
    this.pending.clear();
  }

  /**
   * @param {string} method
   * @param {unknown} params
   * @param {CallOptions} options
   */
  async call(method, params, { onEvent, signal }) {
    if (this.ended) throw this.ended;
    signal?.throwIfAborted();
    const number = ++this.lastNumber;
    this.send("call", number, { method, params });
    const cancel = () => {
      this.send("cancel", number, null);
      this.pending.get(number)?.reject(signal?.reason);
    };
    signal?.addEventListener("abort", cancel);
    try {
      return await new Promise((resolve, reject) =>
        this.pending.set(number, { resolve, reject, onEvent, signal }),
      );
    } finally {
      signal?.removeEventListener("abort", cancel);
      this.pending.delete(number);
    }
  }

  /**
   * @param {string} kind
   * @param {number} number
   * @param {unknown} body
   */
  send(kind, number, body) {
    /** @type {(Blob | ArrayBuffer | FileSystemHandle)[]} */
    const blobs = [];
    const text = JSON.stringify(body, (_, value) =>
      isCarried(value) ? { $blob: blobs.push(value) - 1 } : value,
    );
    const transfer = blobs.filter((blob) => blob instanceof ArrayBuffer);
    this.port.postMessage([kind, number, text, blobs], transfer);
  }

  /** @param {"died" | "crowded" | [string, number, string, Blob[]]} message */
  receive(message) {
    if (message === "died") return this.die();
    if (message === "crowded") return collectBlobs();
    const [kind, number, text, blobs] = message;
    const body = JSON.parse(text, blobs.length ? (_, value) => blobs[value?.$blob] ?? value : undefined);
    const call = this.pending.get(number);
    if (kind === "event") return call?.onEvent?.(body);
    if (kind === "load") return this.supply(body.ticket, this.load(number, body.name));
    if (kind === "draw")
      return call && this.supply(body.ticket, this.draw(number, body.diagram, call.signal));
    this.pending.delete(number);
    if (kind === "error") call?.reject(Object.assign(new Error(), body));
    else call?.resolve(body);
  }

  die() {
    const started = !this.pending.has(0);
    const error = named("EngineDied", "Python stopped, most likely for lack of memory.");
    this.end(error);
    if (started) this.setup.onDeath?.(error);
  }

  /**
   * Sends bytes, because Firefox cannot be trusted with a large fetched Blob that goes through a port. The
   * copy becomes unreadable once the original is collected, and in a private window reading a slice hangs.
   * @param {number} number
   * @param {string} name
   */
  async load(number, name) {
    const { loader } = this.setup;
    /** @type {import("./loader.js").OnProgress} */
    const report = (done, total) =>
      this.pending.get(number)?.onEvent?.({ type: "download", name, done, total });
    try {
      const blob = loader.has(name) ? await loader.load(name, report) : null;
      return blob && (await blob.arrayBuffer());
    } catch (error) {
      throw new Error(`${name} could not be downloaded (${error})`);
    }
  }

  /**
   * @param {number} number
   * @param {Parameters<Renderer["draw"]>[0]} diagram
   * @param {AbortSignal} [cancelled]
   */
  draw(number, diagram, cancelled) {
    const loadScript = () => this.load(number, "mermaid.js").then((script) => (this.ended ? null : script));
    return this.renderer.draw(diagram, loadScript, cancelled);
  }

  /**
   * @param {number} ticket
   * @param {Promise<unknown>} wanted
   */
  supply(ticket, wanted) {
    wanted.then(
      (data) => this.send("loaded", ticket, { data }),
      (error) => this.send("loaded", ticket, { error: error.message }),
    );
  }
}

/**
 * Not every browser has handles.
 * @param {unknown} value
 */
function isCarried(value) {
  return [Blob, ArrayBuffer, globalThis.FileSystemHandle].some((kind) => kind && value instanceof kind);
}

/** Frees the room of earlier downloads, as `_collect_blobs` in app/worker/blobs.py does in the worker. */
function collectBlobs() {
  Array.from({ length: 4 }, () => new ArrayBuffer(256 << 20));
}

/**
 * @param {string} name
 * @param {string} message
 */
function named(name, message) {
  return Object.assign(new Error(message), { name });
}
