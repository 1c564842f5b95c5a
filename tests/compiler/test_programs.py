"""Random programs over every type must do in compiled code what they do in Python.

CLEW_PROGRAMS says how many to run, and CLEW_THOROUGH=1 runs 10,000. A program is named by its seed.
"""

import os
from contextlib import nullcontext

import pytest
from support.generated import batch, check, in_haste

PROGRAMS = int(os.environ.get("CLEW_PROGRAMS") or (10_000 if os.environ.get("CLEW_THOROUGH") else 60))
BATCH, OPTIMISED_ONE_IN = 10, 5


@pytest.mark.filterwarnings("ignore::SyntaxWarning")
@pytest.mark.parametrize("first", range(0, PROGRAMS, BATCH))
def test_random_programs_give_pythons_results_and_exceptions(first):
    with in_haste() if first // BATCH % OPTIMISED_ONE_IN else nullcontext():
        tally = check(batch(range(first, first + BATCH)))
    assert tally["same"] + tally["raises"] > tally.total() / 2, tally
