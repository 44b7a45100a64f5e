/** The one Python engine that all the menus of a page share. */

import { connect } from "../ui/engine/connection.js";
import { createLoader } from "../ui/engine/loader.js";
import { spawnStandalone } from "../ui/engine/standalone.js";
import { languageOf } from "../ui/engine/tags.js";

// This file is built into assets/<release>/embed/.
const SITE = new URL("../../../", import.meta.url).href;

/** @type {Promise<import("../ui/engine/connection.js").Engine> | undefined} */
let running;

/** @param {string} name A file beside this one. */
export async function fetchOwn(name) {
  const response = await fetch(new URL(name, import.meta.url), { referrerPolicy: "no-referrer" });
  if (!response.ok) throw new Error(`${name}: HTTP ${response.status}`);
  return response;
}

/** @type {Promise<import("../ui/engine/loader.js").Loader> | undefined} */
let loading;

function sharedLoader() {
  loading ??= fetchOwn("edition.json")
    .then(async (response) => createLoader(await response.json(), SITE))
    .catch((error) => {
      loading = undefined;
      throw error;
    });
  return loading;
}

/**
 * The menu's words and their direction, unless the tag is one that English serves.
 * @param {string} tag
 * @returns {Promise<{words: Record<string, string>, dir: string} | undefined>}
 */
export async function translation(tag) {
  const { has, load } = await sharedLoader();
  const language = languageOf(tag, (code) => has(`locales/${code}.json`));
  if (!language) return undefined;
  const { menu, labels } = JSON.parse(await (await load(`locales/${language}.json`)).text());
  return { words: menu, dir: labels.direction };
}

/** Starts the engine unless it runs already. After a failure, the next use starts afresh. */
export function sharedEngine() {
  running ??= start().catch((error) => {
    running = undefined;
    throw error;
  });
  return running;
}

async function start() {
  const loader = await sharedLoader();
  const onDeath = () => {
    running = undefined;
  };
  const engine = connect({ loader, spawn: spawnStandalone, handlers: "worker.widget", onDeath });
  await engine.ready;
  return engine;
}
