"""A kept library at the next visit."""

from pathlib import Path

from benchmark.page import Visit

CONVERSATIONS = 10_000
_USAGE = "navigator.storage.estimate().then(({ usage }) => usage)"
_RETURN = """async (word) => {
  const status = () => document.querySelector("#status").textContent;
  const until = async (test) => {
    while (!test()) await new Promise((resolve) => setTimeout(resolve, 5));
    return performance.now();
  };
  const ready = await stopwatch.ready;
  const listed = await until(() => /^\\d+ conv/.test(status()) && document.querySelector(".row"));
  const search = Object.assign(document.querySelector("#search"), { value: word });
  search.dispatchEvent(new Event("input", { bubbles: true }));
  return [listed - ready, (await until(() => /^\\d+ of /.test(status()))) - ready];
}"""


def next_visit(visit: Visit, export: Path, word: str) -> dict[str, float]:
    page = visit.page
    visit.open(export)
    began = page.evaluate("performance.now()")
    page.click("#keep")
    page.wait_for_selector("html[data-library=kept]", state="attached")
    keeping = page.evaluate("performance.now()") - began
    # As the page does while it is idle.
    page.evaluate("stopwatch.ask('index')")
    size = page.evaluate(_USAGE)
    page.reload()
    listed, searched = page.evaluate(_RETURN, word)
    return {
        "keeping, s": keeping / 1000,
        "stored with its index, MB": size / 1e6,
        "from Python ready to the list, s": listed / 1000,
        "and to a search's result, s (at most 1)": searched / 1000,
    }
