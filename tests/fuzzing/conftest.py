import random
import time
from itertools import count

import pytest


@pytest.fixture
def tries(request):
    """Yields random generators: a few seeded ones, or fresh ones for as long as `--fuzz-minutes` says."""

    def tries(quick):
        end = time.monotonic() + (seconds := 60 * request.config.getoption("fuzz_minutes"))
        for seed in count(random.randrange(10**9)) if seconds else range(quick):
            request.node.user_properties[:] = [("seed", seed)]
            yield random.Random(seed)
            if seconds and time.monotonic() > end:
                return

    return tries
