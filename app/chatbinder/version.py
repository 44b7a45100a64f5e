"""The release number, which the wheel and `--version` both read."""

__version__ = "1.0.0"
