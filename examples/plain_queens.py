"""N-Queens as a lecture writes it, with no Clew in it. Try: echo 4 | clew trace examples/plain_queens.py"""


def place(row):
    global count
    if row == n:
        count += 1
        return
    for column in range(n):
        if all(abs(column - other) not in (0, row - above) for above, other in enumerate(queens)):
            queens.append(column)
            place(row + 1)
            queens.pop()


if __name__ == "__main__":
    n, queens, count = int(input()), [], 0
    place(0)
    print(count)
