"""Writes the deployable site, with its one-file editions."""

import argparse
from pathlib import Path

from toolchain import ROOT, enter_environment


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=ROOT / "dist", help="default: dist/")
    parser.add_argument("--site-only", action="store_true", help="leave out the one-file editions")
    arguments = parser.parse_args()
    enter_environment()
    from assemble.site import build_site

    build_site(arguments.folder, one_file_editions=not arguments.site_only)
    print(f"Wrote {arguments.folder}")


if __name__ == "__main__":
    main()
