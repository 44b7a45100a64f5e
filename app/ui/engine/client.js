/** Starts the engine of this page. */

import { connect } from "./connection.js";
import { edition, loader } from "./edition.js";
import { spawnWithPyScript } from "./pyscript.js";
import { spawnStandalone } from "./standalone.js";

/** @param {{onDeath?: (error: Error) => void, handlers?: string}} [options] */
export function startEngine({ onDeath, handlers = "worker.handlers" } = {}) {
  // PyScript's worker cannot start from file://, nor without the database that it opens.
  const suitsPyScript = edition.kind === "site" && !siteDataIsBlocked();
  // Nor can it be tried twice: a browser never fetches a module again that has once failed.
  let hasBeenTried = false;
  /** @type {import("./connection.js").Spawn} */
  const spawn = (assets) => {
    if (!suitsPyScript || hasBeenTried) return spawnStandalone(assets);
    hasBeenTried = true;
    return spawnWithPyScript(assets);
  };
  return connect({ loader, spawn, handlers, onDeath });
}

/** A browser that is set to keep no cookies or site data refuses every kind of storage alike. */
function siteDataIsBlocked() {
  try {
    return !localStorage;
  } catch {
    return true;
  }
}
