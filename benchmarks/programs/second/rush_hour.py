"""Count the positions that can be reached in a Rush Hour car park, kept as one string."""
import clew

PARK = """
AA.BLL.
C..B.D.
CXXB.D.
C..EGG.
F..E..K
F.HH..K
II...JJ
"""
SIZE = 7
START = "".join(PARK.split())


def slides(board):
    for car in sorted(set(board) - {"."}):
        head, tail = board.index(car), board.rindex(car)
        across = tail - head < SIZE
        step = 1 if across else SIZE
        if (head % SIZE > 0 if across else head >= SIZE) and board[head - step] == ".":
            yield car + "-", shifted(board, tail, head - step)
        if (tail % SIZE < SIZE - 1 if across else tail + SIZE < len(board)) and board[tail + step] == ".":
            yield car + "+", shifted(board, head, tail + step)


def shifted(board, old, new):
    squares = list(board)
    squares[new], squares[old] = squares[old], "."
    return "".join(squares)


class RushHour(clew.Problem):
    reversible = True

    def root(self):
        return START

    def children(self, board):
        yield from slides(board)


VERB = "layers"


def problem():
    return RushHour()


def plain():
    seen = {START}
    todo = [START]
    for board in todo:
        for _, after in slides(board):
            if after not in seen:
                seen.add(after)
                todo.append(after)
    return len(seen)


ANSWER = 133336
