"""Count the positions of Connect Four on a small board, one move at a time."""
import clew

COLUMNS = 4
ROWS = 4


def piece(board, col, row):
    if 0 <= col < COLUMNS and 0 <= row < len(board[col]):
        return board[col][row]
    return None


def has_won(board, player):
    for col in range(COLUMNS):
        for row in range(len(board[col])):
            if board[col][row] != player:
                continue
            for dc, dr in [(1, 0), (0, 1), (1, 1), (1, -1)]:
                length = 1
                while piece(board, col + length * dc, row + length * dr) == player:
                    length += 1
                if length >= 4:
                    return True
    return False


def next_boards(board):
    if sum(len(column) for column in board) % 2 == 0:
        player, opponent = "R", "Y"
    else:
        player, opponent = "Y", "R"
    result = []
    if not has_won(board, opponent):
        for col in range(COLUMNS):
            if len(board[col]) < ROWS:
                new_board = list(board)
                new_board[col] += player
                result.append((col, tuple(new_board)))
    return result


class ConnectFour(clew.Problem):
    graded = True

    def root(self):
        return ("",) * COLUMNS

    def children(self, board):
        return next_boards(board)


VERB = "layers"


def problem():
    return ConnectFour()


def plain():
    total = 0
    boards = {("",) * COLUMNS}
    while len(boards) > 0:
        total += len(boards)
        following = set()
        for board in boards:
            for col, new_board in next_boards(board):
                following.add(new_board)
        boards = following
    return total


ANSWER = 161029
