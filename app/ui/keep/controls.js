/** The header's Keep and Forget, and saving the library as a file. */

import { byId, make, worded } from "../dom.js";
import { closeLibrary } from "../open/reading.js";
import { ask } from "../python.js";
import { locale } from "../settings.js";
import { moreGroups } from "../shell/menu.js";
import { dismiss, notify, reportFailure, toast } from "../shell/notices.js";
import { showScreen } from "../shell/panes.js";
import { Job } from "../shell/progress.js";
import { state, update, watch } from "../state.js";
import { t } from "../words.js";
import { sendChoices } from "./choices.js";
import { erase, explain, isKept, keep, restored, store } from "./store.js";

const button = worded(make("button", { id: "keep", type: "button" }), "keep.button");
const forget = worded(make("button", { id: "forget", type: "button", hidden: true }), "keep.forget");
const badge = worded(make("span", { id: "kept", hidden: true }), "keep.kept");
const withFiles = make("input", { id: "keep-files", type: "checkbox", checked: true });
const [roomText, filesText] = [make("p"), make("span")];
const filesLabel = make("label", { className: "check" }, withFiles, filesText);
const again = worded(make("strong", { hidden: true }), "keep.again");
const terms = make("div", { id: "keep-terms" }, roomText, filesLabel, worded(make("p"), "keep.terms"), again);
const offer = make("div", { id: "keep-offer", className: "in-library" }, button, terms);
let room = { text: 0, files: 0 };
/** The saved file's address, which holds its bytes until it is given up. */
let address = "";

export function setUp() {
  byId("add-files").before(offer, badge, forget);
  button.setAttribute("aria-describedby", terms.id);
  // The terms show while the button is pointed at or has the focus. A finger has to tap once to see them.
  button.onclick = (event) => {
    if (event.pointerType === "touch" && again.hidden) again.hidden = false;
    else startKeeping();
  };
  addEventListener("pointerdown", ({ target }) => {
    if (!offer.contains(/** @type {Node} */ (target))) again.hidden = true;
  });
  addEventListener("keydown", ({ key }) => key === "Escape" && offer.classList.add("dismissed"));
  for (const name of ["pointerenter", "focusin"])
    offer.addEventListener(name, () => offer.classList.remove("dismissed"));
  forget.onclick = confirmForget;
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

const isBusy = () => state.reading || store.job !== null;

function draw() {
  offer.hidden = isKept();
  button.disabled = isBusy() || !state.listed.total;
  badge.hidden = !isKept();
  forget.hidden = !store.exists;
  forget.disabled = isBusy() || state.exporting;
}

async function measure() {
  room = await ask("room", {});
  drawRoom();
}

function drawRoom() {
  roomText.textContent = t("keep.room", { size: size(room.text) });
  filesText.textContent = t("keep.with_files", { size: size(room.files) });
  filesLabel.hidden = !room.files;
}

/** @param {number} bytes */
function size(bytes) {
  const [unit, amount] = bytes < 1e9 ? ["megabyte", Math.max(0.1, bytes / 1e6)] : ["gigabyte", bytes / 1e9];
  return amount.toLocaleString(locale().region, { style: "unit", unit, maximumSignificantDigits: 2 });
}

async function startKeeping() {
  again.hidden = button.disabled = true;
  if (!(await keep(withFiles.checked))) return;
  byId("library-menu").focus();
  notify("keep", { text: t("keep.done") });
  // Firefox asks the person, who may never answer.
  const isSafe = await navigator.storage.persist?.().catch(() => false);
  if (!isSafe && isKept() && document.querySelector("#notice-keep:not(.trouble)"))
    notify("keep", { text: `${t("keep.done")} ${t("keep.evictable")}` });
}

function confirmForget() {
  if (confirm(t("keep.confirm_forget"))) forgetAll();
}

export async function forgetAll() {
  if (isKept()) {
    closeLibrary();
    showScreen("welcome");
    dismiss("keep");
    // Its answer comes after Python has let go of the file.
    await ask("room", {});
  }
  if (!(await erase())) return notify("keep", { text: t("keep.not_forgotten"), trouble: true });
  dismiss("keep");
  byId(state.listed.total ? "keep" : "choose-files").focus();
  toast(t("keep.forgotten"));
}

/** @returns {import("../shell/menu.js").Group} */
function menuGroup() {
  const disabled = isBusy() || state.exporting;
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
    address = URL.createObjectURL(file);
    make("a", { href: address, download: name }).click();
    const lost = failed ? ` ${t("open.failed", { count: failed })}` : "";
    notify("export", { text: t("keep.saved", { name }) + lost, trouble: failed > 0 });
  } catch (error) {
    explain(error);
  } finally {
    job.end();
    update({ exporting: false });
  }
}
