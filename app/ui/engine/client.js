/** Starts the engine of this page. */

import { connect } from "./connection.js";
import { edition, loader } from "./edition.js";
import { spawnWithPyScript } from "./pyscript.js";
import { spawnStandalone } from "./standalone.js";

/** @param {{onDeath?: (error: Error) => void, handlers?: string}} [options] */
export function startEngine({ onDeath, handlers = "worker.handlers" } = {}) {
  // PyScript's blob: worker cannot start from file://.
  const spawn = edition.kind === "site" ? spawnWithPyScript : spawnStandalone;
  return connect({ loader, spawn, handlers, onDeath });
}
