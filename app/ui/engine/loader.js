/** Gets assets by name: from the site, or from inside the one-file edition. */

/**
 * @typedef {object} Edition
 * @property {"site" | "offline"} kind
 * @property {string} version
 * @property {boolean} typst Whether PDF and PNG can be made.
 * @property {string} notices The address of the third-party licence text.
 * @property {{file: string, size: number, sha256: string, typst: boolean}[]} downloads The one-file editions.
 * @property {Record<string, Asset>} assets
 * @property {Record<string, string>} files Where Python's archives go, as in pyscript.toml.
 *
 * @typedef {{url: string, size: number, sha256?: string}} Asset An address that starts with "#" is an element's id.
 *
 * @typedef {(done: number, total: number) => void} OnProgress
 *
 * @typedef {object} Loader
 * @property {(name: string) => boolean} has
 * @property {(name: string) => string} address
 * @property {(name: string, onProgress?: OnProgress) => Promise<Blob>} load
 * @property {Record<string, string>} files
 */

// A connection may die without closing.
const SILENCE_MILLISECONDS = 30_000;

/**
 * @param {Pick<Edition, "assets" | "files">} edition
 * @param {string} base
 * @returns {Loader}
 */
export function createLoader({ assets, files }, base) {
  /** @param {string} name */
  const has = (name) => Object.hasOwn(assets, name);

  /** @param {string} name */
  const address = (name) => new URL(assets[name].url, base).href;

  /** @type {Map<string, Blob>} Workers ask for a language after the page, when the network may be gone. */
  const languages = new Map();

  /** @type {Loader["load"]} */
  async function load(name, onProgress) {
    const blob = languages.get(name) ?? (await get(name, onProgress));
    if (name.startsWith("locales/")) languages.set(name, blob);
    return blob;
  }

  /** @type {Loader["load"]} */
  async function get(name, onProgress) {
    if (!has(name)) throw new Error(`${name} is not part of this edition`);
    const asset = assets[name];
    /** @param {number} done */
    const report = (done) => onProgress?.(done, asset.size);
    if (asset.url.startsWith("#")) return collect(inlined(asset.url.slice(1)), report);
    // The browser's cache may hold what a portal or a failing host once sent in the file's place.
    for (const cache of /** @type {const} */ (["default", "reload"])) {
      const blob = await download(name, new Request(address(name), { cache }), report);
      if (await matches(blob, asset)) return blob;
    }
    throw new Error(`${name}: another file arrived, or only a part of it`);
  }

  return { has, address, load, files };
}

/**
 * @param {string} name
 * @param {Request} request
 * @param {(done: number) => void} report
 */
async function download(name, request, report) {
  const silence = new AbortController();
  let timer = 0;
  const wait = () => {
    clearTimeout(timer);
    timer = setTimeout(() => silence.abort(), SILENCE_MILLISECONDS);
  };
  try {
    wait();
    const response = await fetch(request, { referrerPolicy: "no-referrer", signal: silence.signal });
    if (!response.ok || !response.body) throw new Error(`HTTP ${response.status}`);
    return await collect(response.body, (done) => {
      wait();
      report(done);
    });
  } catch (error) {
    throw new Error(
      `${name}: ${silence.signal.aborted ? "no answer" : /** @type {Error} */ (error).message}`,
    );
  } finally {
    clearTimeout(timer);
  }
}

/**
 * @param {ReadableStream<Uint8Array>} stream
 * @param {(done: number) => void} report
 */
function collect(stream, report) {
  let done = 0;
  const counter = new TransformStream({
    transform(chunk, controller) {
      done += chunk.length;
      report(done);
      controller.enqueue(chunk);
    },
  });
  return new Response(stream.pipeThrough(counter)).blob();
}

/**
 * Over plain HTTP a page can compute no hash, and nothing is kept offline either.
 * @param {Blob} blob
 * @param {Asset} asset
 */
async function matches(blob, { size, sha256 }) {
  if (blob.size !== size) return false;
  if (!crypto.subtle) return true;
  const digest = await crypto.subtle.digest("SHA-256", await blob.arrayBuffer());
  return btoa(String.fromCharCode(...new Uint8Array(digest))) === sha256;
}

/**
 * Reads an element whose children each hold a piece of gzip in base64. Pieces keep every task short.
 * @param {string} id
 */
function inlined(id) {
  const pieces = [...(document.getElementById(id)?.children ?? [])].values();
  const compressed = new ReadableStream({
    async pull(controller) {
      const piece = pieces.next().value;
      if (!piece) return controller.close();
      await new Promise(yieldToPage);
      controller.enqueue(fromBase64(piece.textContent ?? ""));
    },
  });
  return compressed.pipeThrough(new DecompressionStream("gzip"));
}

/**
 * Timers would do, but a background tab runs them only once a second.
 * @param {(value: unknown) => void} resume
 */
function yieldToPage(resume) {
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = resume;
  port2.postMessage(null);
}

/** @param {string} text */
function fromBase64(text) {
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = characters.charCodeAt(at);
  return bytes;
}
