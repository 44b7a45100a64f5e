/**
 * Keeps one release of the site for use offline. The build fills in RELEASE.
 *
 * An asset's address changes whenever its contents do, and only index.html says which addresses belong
 * together. So assets are kept for good and shared between releases, and the page is kept per release.
 */

/** @type {{id: string, extras: string[], sha256: Record<string, string>}} */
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
const HASHES = new Map(Object.entries(RELEASE.sha256).map(([path, hash]) => [address(path), hash]));

/**
 * A portal or a failing host may answer any address with a page of its own, and call that a success.
 * @param {string} url
 * @param {Response} response
 */
async function isGenuine(url, response) {
  const digest = await crypto.subtle.digest("SHA-256", await response.arrayBuffer());
  return btoa(String.fromCharCode(...new Uint8Array(digest))) === HASHES.get(url);
}

/**
 * @param {Cache} cache
 * @param {string} url
 * @param {boolean} isWanted If not, it is only checked: an earlier release may have kept it unchecked.
 */
async function keep(cache, url, isWanted) {
  const kept = await cache.match(url);
  if (kept && (await isGenuine(url, kept))) return;
  await cache.delete(url);
  if (!isWanted) return;
  const integrity = `sha256-${HASHES.get(url)}`;
  await cache
    .add(new Request(url, { integrity }))
    .catch(() => cache.add(new Request(url, { integrity, cache: "reload" })));
}

async function install() {
  const cache = await caches.open(CACHE);
  const page = await fetch(ROOT, { cache: "no-cache" });
  if (!(await page.clone().text()).includes(RELEASE.id)) throw new Error("The host is between two releases.");
  const isComplete = Boolean(await cache.match(COMPLETE));
  const kept = (/** @type {string} */ path) =>
    keep(cache, address(path), isComplete || !RELEASE.extras.includes(path));
  await Promise.all(Object.keys(RELEASE.sha256).map(kept));
  await cache.put(PAGE, page);
}

/** The browser waits with this until no tab shows an earlier release. */
async function activate() {
  await worker.clients.claim();
  if (worker.registration.installing || worker.registration.waiting) return;
  const cache = await caches.open(CACHE);
  for (const { url } of await cache.keys()) {
    if (!HASHES.has(url) && url !== PAGE && url !== COMPLETE) await cache.delete(url);
  }
}

/** The host's page where it answers in time, so that an update shows at once; else the kept one. */
async function answerWithPage() {
  const kept = await caches.match(PAGE, { cacheName: CACHE });
  const signal = kept && AbortSignal.timeout(NETWORK_PATIENCE_MS);
  try {
    const fresh = await fetch(ROOT, { cache: "no-cache", signal });
    // Read whole, so that the timeout cannot cut off a page that has begun to show.
    const page = await fresh.blob();
    // A host's error page is not Chatbinder, whatever its status; neither is half a page.
    const isOurs = fresh.ok && /id="edition".*<\/html>/s.test(await page.text());
    return isOurs || !kept ? new Response(page, fresh) : kept;
  } catch {
    return kept ?? Response.error();
  }
}

/** @param {FetchEvent} event */
async function answerWithAsset(event) {
  const cache = await caches.open(CACHE);
  const { url } = event.request;
  // The page asks for a reload when what it got was wrong.
  const kept = await cache.match(url);
  if (kept && (event.request.cache !== "reload" || (await isGenuine(url, kept.clone())))) return kept;
  const fresh = await fetch(event.request);
  if (fresh.ok && HASHES.has(url)) {
    const copy = fresh.clone();
    const storing = isGenuine(url, fresh.clone()).then(async (is) => is && (await cache.put(url, copy)));
    // A full disk must not stop the download itself.
    event.waitUntil(storing.catch(() => {}));
  }
  return fresh;
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));
// Sent by a page that a hard reload has taken out of this worker's hands.
worker.addEventListener("message", (event) => event.waitUntil(worker.clients.claim()));
worker.addEventListener("fetch", (event) => {
  const { url, mode } = event.request;
  const path = url.split(/[?#]/)[0];
  if (mode === "navigate" && [ROOT.href, address("index.html")].includes(path)) {
    event.respondWith(answerWithPage());
  } else if (HASHES.has(url) || url.startsWith(address("assets/"))) {
    event.respondWith(answerWithAsset(event));
  }
});
