import subprocess
import sys

import pytest

AGAIN = """
from resource import RUSAGE_SELF, getrusage
from chatbinder.memory import collect_rarely
collect_rarely()
before = getrusage(RUSAGE_SELF).ru_minflt
collect_rarely()
collect_rarely()
print(getrusage(RUSAGE_SELF).ru_minflt - before)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has its allocator tuned")
def test_tuning_again_as_each_worker_does_touches_no_memory():
    assert int(subprocess.check_output([sys.executable, "-c", AGAIN])) < 100
