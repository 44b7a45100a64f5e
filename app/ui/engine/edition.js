/** What the build says about this copy of the page, and the one way to its assets. */

import { createLoader } from "./loader.js";

/** @type {import("./loader.js").Edition} */
export const edition = JSON.parse(document.getElementById("edition")?.textContent ?? "null");

export const loader = createLoader(edition, document.baseURI);

/** A file of the build by name, such as "ui/icon.svg". */
export const loadAsset = loader.load;
