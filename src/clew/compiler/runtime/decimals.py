"""The decimal digits of a float that Python writes without an exponent."""

from typing import Any

from clew.compiler.runtime.primitives import cast
from clew.compiler.runtime.table import unchecked

LEAST_PLAIN, MOST_PLAIN, MOST_PLACES = 1e-4, 1e16, 22
# As wide as a mantissa times any of these powers of ten, with room to spare.
_WIDE = 2**128


@unchecked
def rounded(size: float, places: int) -> tuple[Any, bool]:
    """Return `round(size * 10**places)` worked out exactly, and whether that is read back as `size`.

    The size is from 0 to `MOST_PLAIN`.
    """
    bits, scale = cast("bitcast", size, 0), cast("resize", 1, _WIDE)
    for _ in range(places):
        scale *= 10
    # The size is `(mantissa << 2) / 2**shift`. Whatever needs a greater shift than this rounds to zero anyway.
    shift = min(1077 - (bits >> 52), 150)
    exact, unit = ((bits & 2**52 - 1 | 2**52) << 2) * scale, cast("resize", 1, _WIDE) << shift
    whole = exact + (unit >> 1) - 1 + (exact >> shift & 1) >> shift
    return whole, -2 * scale < (whole << shift) - exact < 2 * scale


def fewest_places(size: float) -> int:
    """Return the digits after the point in the `repr` of a size that is 0, or from `LEAST_PLAIN` to `MOST_PLAIN`."""
    places = 1
    while size and not rounded(size, places)[1]:
        places += 1
    return places
