/* The plain bitmask recursion for N-Queens, with no symmetry. Prints the count and the seconds it took. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static uint64_t count(uint32_t board, uint32_t columns, uint32_t left, uint32_t right) {
    if (columns == board) return 1;
    uint64_t boards = 0;
    for (uint32_t open = board & ~(columns | left | right); open; open &= open - 1) {
        uint32_t queen = open & -open;
        boards += count(board, columns | queen, (left | queen) << 1, (right | queen) >> 1);
    }
    return boards;
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec / 1e9;
}

int main(int argc, char **argv) {
    int n = argc == 2 ? atoi(argv[1]) : 0;
    if (n < 1 || n > 31) return fputs("usage: queens N\n", stderr), 2;
    double start = now();
    uint64_t boards = count((1u << n) - 1, 0, 0, 0);
    printf("%llu %.6f\n", (unsigned long long)boards, now() - start);
    return 0;
}
