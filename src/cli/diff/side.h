/* One of two datasets under comparison, a slab at a time. */
#ifndef RILL_CLI_DIFF_SIDE_H
#define RILL_CLI_DIFF_SIDE_H

#include <rill/dataset.h>

/* Two cells can be equal only if their states share a bit. */
enum {
    DIFF_MISSING = 1 << 0,
    DIFF_NAN = 1 << 1,
    DIFF_NUMBER = 1 << 2,
    DIFF_GAP = DIFF_MISSING | DIFF_NAN /* a NaN where nothing else could mark a missing cell */
};

typedef union diff_number {
    int64_t i64;
    uint64_t u64;
    double f64;
} diff_number;

typedef struct diff_cell {
    diff_number number;
    rill_kind kind; /* RILL_I64, RILL_U64 or RILL_F64 */
    uint8_t state;
} diff_cell;

typedef struct diff_variable {
    const char *path;
    rill_catalog *catalog;
    const rill_dataset *dataset; /* null if the file lacks it */
} diff_variable;

uint64_t diff_size(const rill_dataset *dataset);

typedef struct diff_side {
    const rill_dataset *dataset;
    rill_dataset_options options;
    int threads;
    rill_kind kind;    /* as in a cell */
    uint8_t nan_state; /* of a NaN that the file stores */
    diff_number *numbers;
    uint8_t *states;
} diff_side;

/* Makes room for slabs of `cells`. Close the side after a failure too. */
rill_status diff_side_open(diff_side *side, const rill_catalog *catalog,
                           const rill_dataset *dataset, bool raw, int threads, size_t cells);
void diff_side_close(diff_side *side);

/* Reads the n cells of a slice, which is null for all. */
rill_status diff_side_load(diff_side *side, const char *slice, size_t n);

static inline diff_cell diff_side_cell(const diff_side *side, size_t i) {
    return (diff_cell){side->numbers[i], side->kind, side->states[i]};
}

#endif
