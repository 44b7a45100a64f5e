/** One file of the gallery. Its thumbnail is made when it comes into view, and only the thumbnail is kept. */

import { make, saveAs, textButton } from "../dom.js";
import { ask } from "../python.js";
import { reportFailure } from "../shell/notices.js";
import { fileSize, t } from "../words.js";

/** @import {Tile} from "../protocol.js" */

const THUMBNAIL_PIXELS = 320;
const ADDRESS_MILLISECONDS = 60_000;

/** @type {WeakMap<Element, number>} */
const indexes = new WeakMap();
/** One at a time, so that only one picture is ever held at its full size. */
let queue = Promise.resolve();

export const faces = new IntersectionObserver((entries) => {
  for (const { target } of entries.filter(({ isIntersecting }) => isIntersecting)) {
    faces.unobserve(target);
    // A file that cannot be drawn keeps its extension for a face, and saving it tells of any damage.
    queue = queue.then(() => drawFace(target)).catch(() => {});
  }
});

/**
 * @param {Tile} tile
 * @param {number} index
 * @param {(key: string) => void} open
 */
export function drawTile({ kind, name, size, key, title }, index, open) {
  const shown = name || t(`files.${kind}`);
  const face = make("span", { className: "face", ariaHidden: "true" }, /\.(\w{1,8})$/.exec(name)?.[1]);
  if (kind !== "upload") {
    indexes.set(face, index);
    faces.observe(face);
  }
  const onclick = () => save(index).catch(reportFailure);
  const button = make("button", { type: "button", onclick }, face, make("bdi", {}, shown));
  // Its name is the file's, as it is seen, and this describes it.
  button.title = t("files.save_one", { name: shown });
  const origin = key
    ? textButton(title || t("files.chat"), () => open(key), { className: "link" })
    : make("span", {}, t("files.unnamed"));
  return make("li", {}, button, make("small", {}, origin, make("span", {}, fileSize(size))));
}

/** @param {Element} face */
async function drawFace(face) {
  const index = indexes.get(face);
  if (!face.isConnected || index === undefined) return;
  const { picture, text } = await ask("glimpse", { index });
  if (text) face.replaceChildren(make("code", { dir: "auto" }, text));
  if (!picture) return;
  const bitmap = await createImageBitmap(picture);
  const scale = Math.min(1, THUMBNAIL_PIXELS / Math.max(bitmap.width, bitmap.height));
  const [width, height] = [bitmap.width, bitmap.height].map((side) => Math.ceil(side * scale));
  const canvas = make("canvas", { width, height });
  canvas.getContext("2d")?.drawImage(bitmap, 0, 0, width, height);
  bitmap.close();
  face.replaceChildren(canvas);
}

/** @param {number} index */
async function save(index) {
  const { name, file } = await ask("one_file", { index });
  const href = saveAs(new Blob([file], { type: "application/octet-stream" }), name);
  setTimeout(() => URL.revokeObjectURL(href), ADDRESS_MILLISECONDS);
}
