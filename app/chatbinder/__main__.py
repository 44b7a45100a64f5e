"""`python -m chatbinder` is the `chatbinder` command."""

import sys

from chatbinder.cli import main

if __name__ == "__main__":
    sys.exit(main())
