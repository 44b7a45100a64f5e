/** The header's Keep and Forget, and saving the library as a file. */

import { byId, saveAs } from "../dom.js";
import { closeLibrary } from "../open/reading.js";
import { ask } from "../python.js";
import { moreGroups } from "../shell/menu.js";
import { dismiss, notify, reportFailure, toast, warn } from "../shell/notices.js";
import { Job } from "../shell/progress.js";
import { state, update, watch } from "../state.js";
import { fileSize, t } from "../words.js";
import { sendChoices } from "./choices.js";
import { erase, explain, isBusy, isKept, keep, restored, store } from "./store.js";

// Below this, the tables' own room outweighs the text, and the estimate means nothing.
const LEAST_BYTES = 100_000;

const [button, forget] = [byId("keep", HTMLButtonElement), byId("forget", HTMLButtonElement)];
const [offer, again] = [byId("keep-offer"), byId("keep-again")];
let room = { text: 0, files: 0 };
/** The saved file's address, which holds its bytes until it is given up. */
let address = "";

export function setUp() {
  // The terms show while the button is pointed at or has the focus. A finger has to tap once to see them.
  button.onclick = (event) => {
    if (event.pointerType === "touch" && again.hidden) again.hidden = false;
    else startKeeping();
  };
  addEventListener("pointerdown", ({ target }) => {
    if (!offer.contains(/** @type {Node} */ (target))) again.hidden = true;
  });
  addEventListener("keydown", ({ key }) => key === "Escape" && offer.classList.add("dismissed"));
  offer.onpointerenter = () => offer.classList.remove("dismissed");
  // A resting pointer must not hold the terms over what the keyboard has gone on to.
  addEventListener("focusin", () => offer.classList.toggle("dismissed", !offer.matches(":focus-within")));
  forget.onclick = () => confirm(t("keep.confirm_forget")) && forgetAll();
  store.onChange = draw;
  watch(["listed", "exporting"], draw);
  watch(["language"], () => {
    drawRoom();
    restored();
  });
  watch(["revision"], () => state.reading || measure().catch(reportFailure));
  watch(["listed"], () => state.listed.total || URL.revokeObjectURL(address));
  moreGroups.library.push(menuGroup);
}

function draw() {
  offer.hidden = isKept();
  button.disabled = state.reading || store.job !== null || !state.listed.total;
  byId("kept").hidden = !isKept();
  forget.hidden = !store.exists;
  forget.disabled = isBusy();
}

async function measure() {
  room = await ask("room", {});
  drawRoom();
}

function drawRoom() {
  byId("keep-room").textContent = t("keep.room", { size: fileSize(Math.max(LEAST_BYTES, room.text)) });
  byId("keep-files-room").textContent = t("keep.with_files", { size: fileSize(room.files) });
  byId("keep-files-offer").hidden = !room.files;
}

async function startKeeping() {
  again.hidden = button.disabled = true;
  if (!(await keep(byId("keep-files", HTMLInputElement).checked))) return;
  byId("library-menu").focus();
  notify("keep", { text: t("keep.done") });
  // Firefox asks the person, who may never answer.
  const isSafe = await navigator.storage.persist?.().catch(() => false);
  if (!isSafe && isKept() && document.querySelector("#notice-keep:not(.trouble)"))
    notify("keep", { text: `${t("keep.done")} ${t("keep.evictable")}` });
}

export async function forgetAll() {
  if (isKept()) {
    closeLibrary();
    dismiss("keep");
    // Its answer comes after Python has let go of the file.
    await ask("room", {});
  }
  if (!(await erase())) return warn("keep", t("keep.not_forgotten"));
  dismiss("keep");
  byId(state.listed.total ? "keep" : "choose-files").focus();
  toast(t("keep.forgotten"));
}

/** @returns {import("../shell/menu.js").Group} */
function menuGroup() {
  const disabled = isBusy();
  const items = [{ label: t("keep.save"), action: () => save(true), disabled }];
  if (room.files) items.push({ label: t("keep.save_text"), action: () => save(false), disabled });
  if (isKept()) items.push({ label: t("keep.tick_new"), action: tickNew, disabled });
  return { items };
}

async function tickNew() {
  const keys = await ask("unexported", {});
  if (keys.length) update({ ticked: new Set(keys) });
  toast(keys.length ? t("keep.ticked_new", { count: keys.length }) : t("keep.nothing_new"));
}

/** @param {boolean} with_files */
async function save(with_files) {
  const job = new Job(t("keep.saving"));
  update({ exporting: true });
  URL.revokeObjectURL(address);
  try {
    await sendChoices();
    const onEvent = (/** @type {{done: number, total: number}} */ event) => job.show(job.label, event);
    const { file, failed } = await ask("save_library", { with_files }, { signal: job.signal, onEvent });
    const name = `${t("keep.file_name")} ${new Date().toLocaleDateString("sv")}.chatbinder`;
    address = saveAs(file, name);
    const lost = failed ? ` ${t("open.failed", { count: failed })}` : "";
    notify("export", { text: t("keep.saved", { name }) + lost, trouble: failed > 0 });
  } catch (error) {
    explain(error);
  } finally {
    job.end();
    update({ exporting: false });
  }
}
