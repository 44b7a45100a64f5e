/** Injected into the page under test: times things as the page sees them, free of the driver's delays. */

const longTasks = [];
new PerformanceObserver((list) => longTasks.push(...list.getEntries().map((task) => task.duration))).observe({
  type: "longtask",
});

/** Resolves with the time at which `isDone` becomes true. */
function until(isDone) {
  return new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (!isDone()) return;
      observer.disconnect();
      resolve(performance.now());
    });
    observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  });
}

const find = (selector) => document.querySelector(selector);
const status = () => find("#status").textContent;
const painted = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));

globalThis.stopwatch = {
  longTasks,
  ready: until(() => document.documentElement?.dataset.engine === "ready"),

  /** Call before the files are chosen; `opened` is then [to the first rows, to the end] in milliseconds. */
  expectFiles() {
    const chosen = new Promise((resolve) =>
      addEventListener("change", () => resolve(performance.now()), { capture: true, once: true }),
    );
    const ends = [until(() => find("#list .row")), until(() => /^\d/.test(status()))];
    this.opened = Promise.all([chosen, ...ends]).then(([start, ...rest]) => rest.map((end) => end - start));
  },

  /** From a keystroke to the painted full matches or, if only near ones change the list, to those. */
  async type(text) {
    const size = () => status() + find("#list").style.getPropertyValue("--count");
    const isBusy = () => find("#list-view").ariaBusy === "true";
    const [before, start] = [size(), performance.now()];
    const shown = () => painted().then(() => performance.now() - start);
    const answered = until(isBusy).then(() => until(() => !isBusy()).then(shown));
    const changed = until(() => size() !== before).then(shown);
    find("#search").value = text;
    find("#search").dispatchEvent(new InputEvent("input", { bubbles: true }));
    const full = await answered;
    const same = new Promise((resolve) => setTimeout(resolve, 1500, 0));
    return Math.max(full, await Promise.race([changed, same]));
  },

  /** From a click on a row to its painted messages. */
  async open(row) {
    const before = find("#turns .turn");
    const start = performance.now();
    const drawn = until(() => find("#turns .turn") && find("#turns .turn") !== before).then(painted);
    document.querySelectorAll("#list .row button")[row].click();
    await drawn;
    return performance.now() - start;
  },

  /** Calls the page's own worker. */
  async ask(method, params = {}) {
    const main = find("script[type=module][src]").src;
    return (await import(new URL("python.js", main).href)).ask(method, params);
  },
};
