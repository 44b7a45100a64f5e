"""Measures the page and the command against their peers, and prints medians. docs/performance.md explains."""

import argparse
from pathlib import Path
from statistics import median

from toolchain import ROOT, enter_environment, install_browsers


def main() -> None:
    enter_environment()
    install_browsers()
    from playwright.sync_api import sync_playwright

    from benchmark.cases import CASES, Bench
    from benchmark.native import compile_engine
    from benchmark.site import serving_sites

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=f"{', '.join(CASES)} (default: all)")
    parser.add_argument("--runs", type=int, default=3, help="default: 3")
    parser.add_argument(
        "--folder", type=Path, default=ROOT / ".cache" / "bench", help="for inputs and outputs"
    )
    arguments = parser.parse_args()
    if unknown := set(arguments.cases) - set(CASES):
        parser.error(f"no such case: {', '.join(unknown)}")
    compile_engine()
    with serving_sites(arguments.folder / "sites") as address, sync_playwright() as playwright:
        bench = Bench(arguments.folder, playwright, address)
        for name in arguments.cases or CASES:
            samples = [CASES[name](bench) for _ in range(arguments.runs)]
            print(name)
            for figure in samples[0]:
                values = [sample[figure] for sample in samples]
                print(
                    f"  {figure:58}{median(values):9.2f}   ({min(values):.2f} to {max(values):.2f})",
                    flush=True,
                )


if __name__ == "__main__":
    main()
