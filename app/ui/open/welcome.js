/** The first screen: the example, how to get an export, and the ways to work offline. */

import { GUIDES } from "../declared.js";
import { byId, fold, make } from "../dom.js";
import { edition } from "../engine/edition.js";
import { installOffline } from "../engine/offline.js";
import { started } from "../python.js";
import { showScreen } from "../shell/panes.js";
import { state, watch } from "../state.js";
import { fileSize, t } from "../words.js";
import { openExample } from "./reading.js";

// ChatGPT, Claude and Gemini, which head the list.
const GUIDES_IN_VIEW = 3;

export function setUpWelcome() {
  byId("example").onclick = openExample;
  byId("resume").onclick = () => {
    showScreen("library");
    byId("search").focus();
  };
  byId("version").textContent = `Chatbinder ${edition.version}`;
  byId("licences", HTMLAnchorElement).href = edition.notices;
  byId("checksums").hidden = !edition.downloads.length;
  byId("digests").textContent = edition.downloads
    .map(({ file, sha256 }) => `SHA256 (${file}) = ${sha256}`)
    .join("\n");
  watch(["language"], drawWords);
  watch(["listed"], () => {
    const { total, complete } = state.listed;
    byId("resume").hidden = !total;
    byId("example").hidden = total > 0;
    if (complete && !total) showScreen("welcome");
  });
  started.then(offerOffline);
}

function drawWords() {
  const guides = Object.entries(GUIDES).map(([key, name]) => fold(name, make("p", {}, t(`guide.${key}`))));
  const others = fold(Object.values(GUIDES).slice(GUIDES_IN_VIEW).join(", "));
  others.append(make("div", {}, ...guides.splice(GUIDES_IN_VIEW)));
  byId("guide").replaceChildren(...guides, others);
  const note =
    edition.kind === "site" ? "offline.files" : edition.typst ? "offline.this" : "offline.this_small";
  byId("edition-note").textContent = edition.kind === "site" && !edition.downloads.length ? "" : t(note);
  const links = edition.downloads.map(({ file, size, typst }) => {
    const about = ` – ${t(typst ? "offline.full" : "offline.small")}, ${fileSize(size)}`;
    return make("li", {}, make("a", { href: file, download: file }, file), about);
  });
  byId("editions").replaceChildren(...links);
}

async function offerOffline() {
  const offline = installOffline();
  if (!offline) return;
  const button = byId("offline", HTMLButtonElement);
  /** @type {"" | "fetching" | "done" | "failed"} */
  let stage = "";
  /** @param {typeof stage} next */
  const draw = (next) => {
    stage = next;
    if (!state.language) return;
    byId("offline-offer").hidden = false;
    button.textContent = t("offline.make");
    button.disabled = stage === "fetching" || stage === "done";
    byId("offline-state").textContent = t(`offline.${stage || "size"}`, { size: fileSize(offline.size) });
  };
  const keepLanguage = () => state.language && offline.keepLanguage(state.language).catch(() => {});
  watch(["language"], () => draw(stage));
  watch(["language"], keepLanguage);
  keepLanguage();
  button.onclick = async () => {
    draw("fetching");
    const bar = make("progress", { ariaLabel: t("offline.make") });
    byId("offline-offer").append(bar);
    try {
      await offline.complete((done, total) => Object.assign(bar, { max: total, value: done }));
      draw("done");
    } catch {
      draw("failed");
    }
    bar.remove();
  };
  draw("");
  if ((await offline.isComplete()) && !stage) draw("done");
}
