"""A package, so that these tests can share one Chromium, which is closed before other tests run."""
