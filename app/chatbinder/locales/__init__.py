"""Words and dates in the person's language."""

from chatbinder.locales.clock import Clock, regional_clock
from chatbinder.locales.labels import LANGUAGES, PLATFORM_NAMES, Labels

__all__ = ["LANGUAGES", "PLATFORM_NAMES", "Clock", "Labels", "regional_clock"]
