"""Words and dates in the person's language."""

from chatbinder.locales.clock import Clock, regional_clock
from chatbinder.locales.labels import LANGUAGES, PLATFORM_NAMES, Labels, language_of

__all__ = ["LANGUAGES", "PLATFORM_NAMES", "Clock", "Labels", "language_of", "regional_clock"]
