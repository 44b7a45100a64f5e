"""Starting Chromium without the work that costs much and tests nothing of ours."""

import re

from toolchain import find_browser

# Each window would load the address bar's suggestions as two hidden pages, for over a second.
_UNWANTED_FEATURES = "WebUIOmniboxPopup,WebUIOmniboxAimPopup"
# Few pages live long enough to repay optimising their WebAssembly, which is a third of their cost.
_UNOPTIMISED = "--js-flags=--liftoff-only"


def launch_options(chromium):
    """For `launch` and `launch_persistent_context`."""
    program = find_browser("chromium")
    # A second list of features replaces Playwright's, which therefore has to be read and repeated.
    with chromium.launch(executable_path=program, args=["--disable-gpu"]) as browser:
        command = browser.new_browser_cdp_session().send("SystemInfo.getInfo")["commandLine"]
    features = re.findall(r"--disable-features=\S+", command)[-1]
    arguments = ["--disable-gpu", f"{features},{_UNWANTED_FEATURES}", _UNOPTIMISED]
    return {"executable_path": program, "args": arguments}
