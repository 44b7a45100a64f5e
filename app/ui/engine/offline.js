/** Keeps the site on this device. app/service-worker.js does the keeping; this asks for the large extras. */

import { edition, loader } from "./edition.js";

const EXTRAS = Object.keys(edition.assets).filter(
  (name) =>
    ["typst.whl", "mermaid.js", "math.woff2", "lexers.zip"].includes(name) || /^(fonts|locales)\//.test(name),
);

/** Null where no service worker can run: from a file, over plain HTTP, or with site data blocked. */
export function installOffline() {
  if (edition.kind !== "site" || !navigator.serviceWorker) return null;
  const { serviceWorker } = navigator;
  // A hard reload bypasses the service worker, and with it all that is kept, for as long as the page is open.
  if (!serviceWorker.controller) serviceWorker.ready.then(({ active }) => active?.postMessage("claim"));
  const installed = install();
  // The page works without it, so a failure is told only to someone who asks for `complete`.
  installed.catch(() => {});
  const size = EXTRAS.reduce((sum, name) => sum + edition.assets[name].size, 0);

  async function isComplete() {
    try {
      await installed;
      const cache = await openCache();
      const kept = await Promise.all(EXTRAS.map((name) => cache.match(loader.address(name))));
      return kept.every(Boolean);
    } catch {
      return false;
    }
  }

  /** @param {import("./loader.js").OnProgress} [onProgress] */
  async function complete(onProgress) {
    await installed.catch(install);
    const cache = await openCache();
    let before = 0;
    for (const name of EXTRAS) {
      if (!(await cache.match(loader.address(name)))) {
        const blob = await loader.load(name, (done) => onProgress?.(before + done, size));
        await cache.put(loader.address(name), new Response(blob));
      }
      before += edition.assets[name].size;
      onProgress?.(before, size);
    }
    // Tells the next release's service worker to fetch its own extras.
    await cache.put("complete", new Response());
    navigator.storage?.persist?.();
  }

  /** @param {string} language Fetched before the service worker was there to keep it, perhaps. */
  async function keepLanguage(language) {
    await installed;
    const name = `locales/${language}.json`;
    await (await openCache()).put(loader.address(name), new Response(await loader.load(name)));
  }

  return { size, isComplete, complete, keepLanguage };
}

function openCache() {
  return caches.open(`chatbinder ${new URL("./", document.baseURI).pathname}`);
}

/** Resolves once the page itself is kept. */
async function install() {
  const worker = (await navigator.serviceWorker.register("service-worker.js"))?.installing;
  while (worker?.state === "installing") {
    await new Promise((resolve) => worker.addEventListener("statechange", resolve, { once: true }));
  }
  if (worker?.state === "redundant") throw new Error("The page could not be stored.");
}
