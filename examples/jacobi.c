/* Jacobi's method for the temperature of a plate whose edges are held fixed. Each sweep is a plain
 * loop over rows, and the stopping test is a stream over the plate's interior. */
#include <math.h>
#include <rill.h>
#include <stdio.h>

enum { ROWS = 24, COLUMNS = 32, CELLS = ROWS * COLUMNS, MAX_SWEEPS = 10000 };

typedef struct plates {
    double *now;
    double *next;
} plates;

static double relaxed(const double *t, size_t i) {
    return (t[i - 1] + t[i + 1] + t[i - COLUMNS] + t[i + COLUMNS]) / 4;
}

RILL_CONSUMER_WITH(sweep_row, int64_t, row, plates, p) {
    const size_t first = (size_t)row * COLUMNS;
    for (size_t i = first + 1; i < first + COLUMNS - 1; i++) p->next[i] = relaxed(p->now, i);
}

RILL_CELL_WITH(change, double, 2, i, at, plates, p) {
    return fabs(p->next[i] - p->now[i]);
}

static rill_status sweep(const plates *p, double *largest_change) {
    static const rill_box interior = {.struct_size = sizeof interior,
                                      .rank = 2,
                                      .shape = {ROWS, COLUMNS},
                                      .begin = {1, 1},
                                      .end = {ROWS - 1, COLUMNS - 1}};
    rill_stream rows = rill_range(1, ROWS - 1);
    const rill_status status = rill_for_each(rill_parallel(&rows), sweep_row, p);
    if (status != RILL_OK) return status;
    rill_stream changes = rill_tabulate_box(&interior, change, p);
    rill_follow(rill_parallel(&changes), p->now, sizeof *p->now);
    return rill_max(&changes, largest_change, sizeof *largest_change);
}

/* A plane solves Laplace's equation. */
static double solution(int i) {
    const int row = i / COLUMNS;
    return 280 + 2 * row + i % COLUMNS;
}

static bool solve(plates p) {
    for (int i = 0; i < CELLS; i++)
        if (i < COLUMNS || i >= CELLS - COLUMNS || (i + 1) % COLUMNS < 2)
            p.now[i] = p.next[i] = solution(i);

    int sweeps = 0;
    for (double moved = 1; moved > 1e-6 && sweeps < MAX_SWEEPS; sweeps++) {
        if (sweep(&p, &moved) != RILL_OK) return false;
        p = (plates){p.next, p.now};
    }
    double error = 0;
    for (int i = 0; i < CELLS; i++) error = fmax(error, fabs(p.now[i] - solution(i)));
    printf("within %.2g K after %d sweeps\n", error, sweeps);
    return sweeps < MAX_SWEEPS && error < 1e-3;
}

int main(void) {
    const plates p = {rill_alloc(CELLS, sizeof(double), RILL_PLACE_BLOCKED),
                      rill_alloc(CELLS, sizeof(double), RILL_PLACE_BLOCKED)};
    const bool solved = p.now && p.next && solve(p);
    if (!solved) (void)fprintf(stderr, "no solution: %s\n", rill_last_error());
    rill_free(p.now);
    rill_free(p.next);
    return !solved;
}
