"""Inputs to start from."""

from math import cos, pi, sin


def _rows(picture: str) -> str:
    return "/".join(picture.split())


def _ring(names: str, radius: float, turn: float = 0) -> dict[str, tuple[float, float]]:
    """Place some names evenly round a circle, clockwise from the top, turned by a share of one gap."""
    angles = {name: 2 * pi * (index + turn) / len(names) for index, name in enumerate(names)}
    return {name: (round(radius * sin(angle), 3), round(-radius * cos(angle), 3)) for name, angle in angles.items()}


SUMS = {
    "Textbook": {"amounts": "3 4 5 6", "target": "13"},
    "Three answers": {"amounts": "5 6 10 11 16", "target": "21"},
    "Invoices and a refund": {"amounts": "120.50 -45.25 75.25 30 44.75", "target": "75.25"},
}

KNAPSACKS = {
    "Textbook": {"values": "40 30 50 10", "weights": "2 5 10 5", "capacity": "16"},
    "Greed fails": {"values": "60 100 120", "weights": "10 20 30", "capacity": "50"},
    "Eight items": {"values": "24 41 33 52 18 45 29 37", "weights": "4 8 7 12 5 13 9 14", "capacity": "34"},
}

_AUSTRALIA = """
    ..........NNN....Q......
    .......WW.NNNN...QQ.....
    ......WWWNNNNN...QQ.....
    .....WWWWNNNNNQ.QQQQ....
    ...WWWWWWNNNNNQQQQQQ....
    .WWWWWWWWNNNNNQQQQQQQ...
    WWWWWWWWWNNNNNQQQQQQQQ..
    WWWWWWWWWNNNNNQQQQQQQQQ.
    WWWWWWWWWSSSSSSSQQQQQQQQ
    WWWWWWWWWSSSSSSSQQQQQQQQ
    .WWWWWWWWSSSSSSSEEEEEEEE
    .WWWWWWWWSSSSSSSEEEEEEEE
    ..WWWWWW....SSSSEEEEEEE.
    ..WWWW.......SSSVVEEEEE.
    ...............SVVVVEE..
    ................VVVVVV..
    ........................
    ..................TTT...
    ...................TT...
"""
_SHIRES = """
    ..AAAAAABBBBBBB...
    .AAAAAAABBBBBBBCC.
    AAAAADDDDDBBBCCCCC
    AAAADDDDDDDCCCCCCC
    EEEEDDDDDDDCCCCCC.
    EEEEEDDDDFFFFCCGGG
    .EEEEEEFFFFFFFGGGG
    .EEEHHHHFFFFFGGGGG
    ..HHHHHHHHIIIIGGG.
    ...HHHHHHIIIIIIG..
    .....HHH..IIII....
"""
MAPS = {
    "Australia": {"map": _rows(_AUSTRALIA), "colors": "3"},
    "Nine shires": {"map": _rows(_SHIRES), "colors": "4"},
    "Nine shires in three colours": {"map": _rows(_SHIRES), "colors": "3"},
}

_PETERSEN = "0-1-2-3-4-0 0-5 1-6 2-7 3-8 4-9 5-7-9-6-8-5"
_DODECAHEDRON = "a-b-c-d-e-a a-f b-h c-j d-l e-n f-g-h-i-j-k-l-m-n-o-f g-p i-q k-r m-s o-t p-q-r-s-t-p"
COLORINGS = {
    "Textbook": {"edges": "1-2 1-3 1-4 2-3 3-4", "colors": "3"},
    "Petersen": {"edges": _PETERSEN, "colors": "3"},
    "Odd wheel": {"edges": "u-v-w-x-y-u z-u z-v z-w z-x z-y", "colors": "3"},
}
CYCLES = {
    "Seven towns": {"edges": "A-B-C-D-E-F-A A-G B-G C-G E-G"},
    "Dodecahedron": {"edges": _DODECAHEDRON},
    "Petersen": {"edges": _PETERSEN},
}

_ISLAND = (
    "Harbour-Mill:19 Harbour-Forge:23 Harbour-Ferry:21 Mill-Abbey:24 Mill-Forge:17 Forge-Market:20 Ferry-Heath:26 "
    "Forge-Heath:22 Abbey-Market:18 Abbey-Tower:31 Market-Bridge:34 Heath-Quarry:21 Market-Quarry:25 "
    "Quarry-Wells:23 Quarry-Bridge:19 Tower-Bridge:20 Tower-Castle:33 Bridge-Castle:18 Wells-Castle:27"
)
ROUTES = {
    "Island": {"from": "Harbour", "to": "Castle", "roads": _ISLAND},
    "A tempting short cut": {"from": "S", "to": "G", "roads": "S-G:12 S-P:2 S-Q:6 P-Q:3 P-R:8 Q-R:2 R-G:3"},
}

# Where the samples' vertices are usually drawn.
PLACES = (
    {"1": (0, 0), "2": (1, 0), "3": (1, 1), "4": (0, 1)},
    _ring("01234", 2) | _ring("56789", 1),
    _ring("uvwxy", 1) | {"z": (0, 0)},
    _ring("ABCDEF", 1, -1.5) | {"G": (0, 0)},
    _ring("abcde", 3.3) | _ring("fhjln", 2.25) | _ring("gikmo", 1.85, 0.5) | _ring("pqrst", 0.9, 0.5),
    {"S": (0, 1), "P": (1, 0), "Q": (2, 0.65), "R": (3, 0), "G": (4, 1)},
    {
        "Harbour": (0, 3.1),
        "Mill": (1, 1.2),
        "Forge": (2.2, 2.9),
        "Ferry": (0.7, 5.2),
        "Abbey": (3.2, 0),
        "Market": (4.1, 2),
        "Heath": (3, 5),
        "Quarry": (5.1, 4.2),
        "Tower": (6.2, 0.2),
        "Bridge": (6.5, 2.4),
        "Wells": (7.3, 5.4),
        "Castle": (8.6, 2.8),
    },
)

_ROOMS = """
    ..........#..............
    ..........#..............
    ...#......#....#######...
    ...#......#..........#...
    ...#.................#...
    ...#.................#.G.
    ...#####..#..........#...
    ..........#....#.....####
    ..........#....#.........
    ......S...#....#.........
    ..........#....#.........
    ..........#....######....
    ####...####..............
    .........................
    .........................
    ....#######....#.....#...
    ..........#....#.....#...
    ..........#....#######...
    ..........#..............
"""
_LABYRINTH = """
    S....#.........#.........
    ####.###.###.#.#.#######.
    ...#...#.#...#.#.....#...
    .#####.#.#.#########.#.##
    .......#.#...#.....#.#...
    .#.#.###.###.#.#.#.#.###.
    .#.#.#...#.#...#...#...#.
    ##.#.#.###.#####.#####.#.
    ...#.#.....#...#.......#.
    .###.#######.#.#.#######.
    ...#.....#...#.........#.
    .#.#.###.#.###.#######.#.
    .#.....#...#.#.....#...#.
    .#.###.#####.#####.###.#.
    .#.#.....#.......#...#.#.
    .#.#.###.#.#.#######.###.
    .#.#...............#.#...
    .#.#############.###.#.#.
    ...............#.......#G
"""
MAZES = {
    "Rooms": {"grid": _rows(_ROOMS)},
    "Labyrinth": {"grid": _rows(_LABYRINTH)},
    "Open field": {"grid": "/".join(["." * 25] * 9 + ["......S...........G......"] + ["." * 25] * 9)},
}

TRAFFIC = {
    "School run": {"board": ".BB.../.CCDD./AAEFG./..EFG./..HIJJ/..HI.."},
    "Sunday morning": {"board": "....../.BBCCC/AADEFG/H.DEFG/H.I.../JJI..."},
    "Market day": {"board": "BBC.../D.CEEE/DAAF../GGHFII/..HJJK/LLMM.K"},
    "Gridlock": {"board": ".BB.CC/..DEEE/AADF../GHHFII/G.JKKL/MMJ..L"},
}
