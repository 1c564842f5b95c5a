"""Count the graceful labellings of a tree given by its parent array."""
import clew

n = 12
parent = [-1, 0, 1, 2, 3, 4, 5, 6, 7, 8, 3, 5][:n]


class Graceful(clew.Problem):
    def root(self):
        self.lab = [0] * n
        self.usedV = [False] * n
        self.usedE = [False] * n
        return 0

    def children(self, v):
        for x in range(n):
            if self.usedV[x]:
                continue
            if v == 0:
                d = 0
            else:
                d = abs(x - self.lab[parent[v]])
            if not self.usedE[d]:
                self.lab[v] = x
                self.usedV[x] = self.usedE[d] = True
                yield x, v + 1
                self.usedV[x] = self.usedE[d] = False

    def is_solution(self, v):
        return v == n


VERB = "count"


def problem():
    return Graceful()


def plain():
    lab = [0] * n
    usedV = [False] * n
    usedE = [False] * n

    def go(v):
        if v == n:
            return 1
        cnt = 0
        for x in range(n):
            if usedV[x]:
                continue
            if v == 0:
                d = 0
            else:
                d = abs(x - lab[parent[v]])
            if not usedE[d]:
                lab[v] = x
                usedV[x] = usedE[d] = True
                cnt += go(v + 1)
                usedV[x] = usedE[d] = False
        return cnt

    return go(0)


ANSWER = 3976
