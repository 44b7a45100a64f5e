/** Gets assets by name: from the site, or from inside the one-file edition. */

/**
 * @typedef {object} Edition
 * @property {"site" | "offline"} kind
 * @property {string} version
 * @property {boolean} typst Whether PDF and PNG can be made.
 * @property {string} notices The address of the third-party licence text.
 * @property {{file: string, size: number, sha256: string, typst: boolean}[]} downloads The one-file editions.
 * @property {Record<string, {url: string, size: number}>} assets An address that starts with "#" is an element's id.
 * @property {Record<string, string>} files Where Python's archives go, as in pyscript.toml.
 *
 * @typedef {(done: number, total: number) => void} OnProgress
 *
 * @typedef {object} Loader
 * @property {(name: string) => boolean} has
 * @property {(name: string) => string} address
 * @property {(name: string, onProgress?: OnProgress) => Promise<Blob>} load
 * @property {Record<string, string>} files
 */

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

  /** @type {Loader["load"]} */
  async function load(name, onProgress) {
    if (!has(name)) throw new Error(`${name} is not part of this edition`);
    const { url, size } = assets[name];
    const stream = url.startsWith("#") ? inlined(url.slice(1)) : await download(name, address(name));
    let done = 0;
    const counter = new TransformStream({
      transform(chunk, controller) {
        done += chunk.length;
        onProgress?.(done, size);
        controller.enqueue(chunk);
      },
    });
    return new Response(stream.pipeThrough(counter)).blob();
  }

  return { has, address, load, files };
}

/**
 * @param {string} name
 * @param {string} address
 */
async function download(name, address) {
  const response = await fetch(address, { referrerPolicy: "no-referrer" });
  if (!response.ok || !response.body) throw new Error(`${name}: HTTP ${response.status}`);
  return response.body;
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
