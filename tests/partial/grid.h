/* A grid of numbers, and the ways to reduce it to an array. The tests of MPI use it too. */
#ifndef RILL_TESTS_PARTIAL_GRID_H
#define RILL_TESTS_PARTIAL_GRID_H

#include "tests/support/harness.h"

/* Each gives a cell for each row, but COLUMNS. */
typedef enum grid_form { ROWS, COLUMNS, SEGMENTS, DEPOSITS, GRID_FORMS } grid_form;
enum { OPS = RILL_OP_WEIGHTED_MEAN + 1, MOST_SEGMENTS = 1 << 13 };

typedef struct grid {
    grid_form form;
    rill_op op;
    size_t rows, columns;
} grid;

/* The same on every machine. A few span hundreds of decades, and a few are not finite. */
double grid_value(size_t i);

size_t grid_cells(const grid *g);

/* The stream borrows the grid. Only the latest collector of SEGMENTS' offsets are valid. */
rill_stream grid_stream(const grid *g, int threads);
rill_collector *grid_collector(const grid *g);

/* Checks that these are the bits of one sequential run. */
void check_grid(const grid *g, const double *got);

#endif
