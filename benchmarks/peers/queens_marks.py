"""N-Queens as a lecture gives it, with three lists of marks and a global counter. It has the form of a program."""

N, VERB, ANSWER = 12, "count", 14200
columns, rising, falling = [False] * N, [False] * (2 * N), [False] * (2 * N)
count = 0


def place(row):
    global count
    if row == N:
        count += 1
        return
    for col in range(N):
        if not (columns[col] or rising[row + col] or falling[row - col + N]):
            columns[col] = rising[row + col] = falling[row - col + N] = True
            place(row + 1)
            columns[col] = rising[row + col] = falling[row - col + N] = False


def plain():
    global count
    count = 0
    place(0)
    return count
