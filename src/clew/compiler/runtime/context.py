"""What compiled code knows of the thread that it runs on."""

import ctypes

# The arguments that can change from call to call, and the words that a result may take.
MOST_ARGUMENTS, RESULT_WORDS = 4, 128
# A status is the number of a fault, plus that of the user's line times this. Zero is success.
PLACE = 1 << 20
EXHAUSTED = 1
# The width of each part of a frame's trailer; see `passes.frames`.
FRAME_SHIFT = 10
# So much of a context may be read ahead of need.
READABLE = 1 << 16
# The function through which a `script` calls its host.
HOST = "clew_host"


class Context(ctypes.Structure):
    """The program's result follows this in memory, and then its `Static` words."""

    _fields_ = tuple(
        (name, ctypes.c_int64)
        for names in (
            "top end guard pinned bias",  # The hole, as `memory` explains it.
            "heap frontier limit cursor taken budget starts marks queue queued",  # The rest of the heap.
            "roots roots_end",  # The given data that may point into the heap.
            "given own",  # Where the given data starts, and where the part of it that may be changed does.
            "packing_limit",
            "stack stack_limit stack_floor calls most_calls laps most_laps",  # As `guards` explains them.
            "frames frame frames_end",  # The frames of choice points: the first, the next, and the end of the room.
            "host host_stack is_wanted text written stream recursion_limit",  # For a `script`.
        )
        for name in names.split()
    )


RESULT = ctypes.sizeof(Context)
STATICS = RESULT + 8 * RESULT_WORDS
