"""The public sample exports, read in place from the folder beside the project."""

from pathlib import Path

import pytest

SAMPLES = Path(__file__).resolve().parents[3] / "shared" / "samples"

needs_samples = pytest.mark.skipif(not SAMPLES.is_dir(), reason="../shared/samples is absent")


def sample_params(pattern):
    """One test parameter per sample that matches, or a single skip where the folder is absent."""
    if not SAMPLES.is_dir():
        return [pytest.param(None, marks=needs_samples)]
    paths = sorted(SAMPLES.glob(pattern))
    assert paths, f"no sample matches {pattern}"
    return [pytest.param(path, id=f"{path.parent.name}/{path.name}") for path in paths]
