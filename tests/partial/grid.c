#include "tests/partial/grid.h"

#include <math.h>
#include <stdlib.h>

double grid_value(size_t i) {
    uint64_t seed = i;
    const uint64_t bits = random_bits(&seed);
    if (i % 997 == 13) return i % 2 ? -INFINITY : NAN;
    if (i % 5 == 0) return (double)(bits % 3); /* so that extremes tie across parts */
    return ldexp((double)(int32_t)bits, i % 23 ? (int)(bits >> 60) - 30 : (int)(bits >> 54) - 600);
}

static double weight(size_t i) {
    return 0.1 * (double)(1 + i % 7);
}

/* clang-format off */
RILL_INDEXED(values, double, i) { return grid_value(i); }
RILL_INDEXED(pairs, rill_pair, i) { return (rill_pair){grid_value(i), weight(i)}; }
RILL_INDEXED_WITH(deposits, rill_deposit, i, grid, g) {
    return (rill_deposit){i * i / 3 % g->rows, grid_value(i)};
}
RILL_INDEXED_WITH(weighted_deposits, rill_weighted_deposit, i, grid, g) {
    return (rill_weighted_deposit){i * i / 3 % g->rows, grid_value(i), weight(i)};
}
/* clang-format on */

size_t grid_cells(const grid *g) {
    return g->form == COLUMNS ? g->columns : g->rows;
}

rill_stream grid_stream(const grid *g, int threads) {
    const size_t n = g->rows * g->columns;
    const bool weighted = g->op >= RILL_OP_DOT;
    rill_stream s = g->form == DEPOSITS
                        ? rill_tabulate(n, weighted ? weighted_deposits : deposits, g)
                        : rill_tabulate(n, weighted ? pairs : values, NULL);
    return *on_threads(&s, threads);
}

rill_collector *grid_collector(const grid *g) {
    static int64_t offsets[MOST_SEGMENTS + 1];
    if (g->form == DEPOSITS) return rill_reducing_cells(g->op, g->rows);
    if (g->form != SEGMENTS)
        return rill_reducing_axes(g->op, (size_t[]){g->rows, g->columns}, 2,
                                  g->form == ROWS ? 2 : 1);
    /* Every third is empty. */
    for (size_t k = 0; k <= g->rows; k++)
        offsets[k] = (int64_t)((k % 3 == 1 && k < g->rows ? k - 1 : k) * g->columns);
    return rill_reducing_segments_i64(g->op, offsets, g->rows);
}

void check_grid(const grid *g, const double *got) {
    const size_t n = grid_cells(g);
    double *const want = calloc(n + 1, sizeof *want);
    rill_stream s = grid_stream(g, 0);
    bool same = CHECK_OK(rill_collect(&s, grid_collector(g), want, n * sizeof *want));
    for (size_t i = 0; i < n && same; i++) same = CHECK_BITS(got[i], want[i]);
    free(want);
}
