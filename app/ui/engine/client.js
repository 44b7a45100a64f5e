/** Starts the engine of this page. */

import { connect } from "./connection.js";
import { edition, loader } from "./edition.js";
import { spawnWithPyScript } from "./pyscript.js";
import { spawnStandalone } from "./standalone.js";

/** @param {{onDeath?: (error: Error) => void, handlers?: string}} [options] */
export function startEngine({ onDeath, handlers = "worker.handlers" } = {}) {
  // PyScript's worker cannot start from file://, nor without the database that it opens.
  const spawn = edition.kind === "site" && !siteDataIsBlocked() ? spawnWithPyScript : spawnStandalone;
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
