"""Count the ways to lay square picture cards so that every head (capital) meets its tail (small letter)."""
import clew

WIDTH, HEIGHT = 2, 7
# edges clockwise from the top: cat, dog, fox, owl
CARDS = "CdFo cDfO FoCd dOcF ofDC DcOf fCod OFdc CofD dFCo cODf FdoO DfcC oCFd".split()[: WIDTH * HEIGHT]
TOP, RIGHT, BOTTOM, LEFT = range(4)


def turns(card):
    for _ in range(4):
        yield card
        card = card[-1] + card[:-1]


def fits(table, card):
    row, col = divmod(len(table), WIDTH)
    if col and table[-1][RIGHT] != card[LEFT].swapcase():
        return False
    if row and table[-WIDTH][BOTTOM] != card[TOP].swapcase():
        return False
    return True


class Scramble(clew.Problem):
    def root(self):
        return {"table": [], "hand": list(CARDS)}

    def children(self, game):
        for card in game["hand"]:
            for turned in turns(card):
                if fits(game["table"], turned):
                    hand = game["hand"][:]
                    hand.remove(card)
                    yield turned, {"table": [*game["table"], turned], "hand": hand}

    def is_solution(self, game):
        return len(game["hand"]) == 0


VERB = "count"


def problem():
    return Scramble()


def layouts(table, hand):
    if len(hand) == 0:
        yield table
    for card in hand:
        for turned in turns(card):
            if fits(table, turned):
                rest = hand[:]
                rest.remove(card)
                yield from layouts([*table, turned], rest)


def plain():
    return sum(1 for _ in layouts([], CARDS))


ANSWER = 2640
