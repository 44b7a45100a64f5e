/** The one Python engine that all the menus of a page share. */

import { connect } from "../ui/engine/connection.js";
import { createLoader } from "../ui/engine/loader.js";
import { spawnStandalone } from "../ui/engine/standalone.js";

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

/** Starts the engine unless it runs already. After a failure, the next use starts afresh. */
export function sharedEngine() {
  running ??= start().catch((error) => {
    running = undefined;
    throw error;
  });
  return running;
}

async function start() {
  const loader = createLoader(await (await fetchOwn("edition.json")).json(), SITE);
  const onDeath = () => {
    running = undefined;
  };
  const engine = connect({ loader, spawn: spawnStandalone, handlers: "worker.widget", onDeath });
  await engine.ready;
  return engine;
}
