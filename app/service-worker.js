/**
 * Keeps one release of the site for use offline. The build fills in RELEASE.
 *
 * An asset's address changes whenever its contents do, and only index.html says which addresses belong
 * together. So assets are kept for good and shared between releases, and the page is kept per release.
 */

/** @type {{id: string, core: string[], extras: string[]}} */
const RELEASE = JSON.parse("{}");

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const ROOT = new URL("./", location.href);
// Sites under one origin share their caches, as all of a person's GitHub Pages do.
const CACHE = `chatbinder ${ROOT.pathname}`;
const NETWORK_PATIENCE_MS = 3000;

/** @param {string} path */
const address = (path) => new URL(path, ROOT).href;

const PAGE = address(`?release=${RELEASE.id}`);
// Stored by "Make available offline".
const COMPLETE = address("complete");
const ASSETS = new Set([...RELEASE.core, ...RELEASE.extras].map(address));

async function install() {
  const cache = await caches.open(CACHE);
  const page = await fetch(ROOT, { cache: "no-cache" });
  if (!(await page.clone().text()).includes(RELEASE.id)) throw new Error("The host is between two releases.");
  const wanted = (await cache.match(COMPLETE)) ? [...ASSETS] : RELEASE.core.map(address);
  await Promise.all(wanted.map(async (asset) => (await cache.match(asset)) ?? cache.add(asset)));
  await cache.put(PAGE, page);
}

/** The browser waits with this until no tab shows an earlier release. */
async function activate() {
  await worker.clients.claim();
  if (worker.registration.installing || worker.registration.waiting) return;
  const cache = await caches.open(CACHE);
  for (const { url } of await cache.keys()) {
    if (!ASSETS.has(url) && url !== PAGE && url !== COMPLETE) await cache.delete(url);
  }
}

/** The host's page where it answers in time, so that an update shows at once; else the kept one. */
async function answerWithPage() {
  const kept = await caches.match(PAGE, { cacheName: CACHE });
  const signal = kept && AbortSignal.timeout(NETWORK_PATIENCE_MS);
  try {
    const fresh = await fetch(ROOT, { cache: "no-cache", signal });
    // Read whole, so that the timeout cannot cut off a page that has begun to show.
    return fresh.ok || !kept ? new Response(await fresh.blob(), fresh) : kept;
  } catch {
    return kept ?? Response.error();
  }
}

/** @param {FetchEvent} event */
async function answerWithAsset(event) {
  const cache = await caches.open(CACHE);
  const kept = await cache.match(event.request.url);
  if (kept) return kept;
  const fresh = await fetch(event.request);
  // A full disk must not stop the download itself.
  if (fresh.ok) event.waitUntil(cache.put(event.request.url, fresh.clone()).catch(() => {}));
  return fresh;
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));
worker.addEventListener("fetch", (event) => {
  const { url, mode } = event.request;
  const path = url.split(/[?#]/)[0];
  if (mode === "navigate" && [ROOT.href, address("index.html")].includes(path)) {
    event.respondWith(answerWithPage());
  } else if (ASSETS.has(url) || url.startsWith(address("assets/"))) {
    event.respondWith(answerWithAsset(event));
  }
});
