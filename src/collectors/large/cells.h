/* Very many states that are known by their numbers, such as the bins of a histogram. */
#ifndef RILL_COLLECTORS_LARGE_CELLS_H
#define RILL_COLLECTORS_LARGE_CELLS_H

#include "collectors/large/exchange.h"

/* So many consecutive cells lie side by side. Neighbouring rows are in different partitions, so
 * that values which crowd together still reach them all. */
enum { RILL_CELL_ROW = 32 };

/* Part of a collector. It is ended, settled and closed as any other sharing is. */
typedef struct rill_cells {
    rill_sharing sharing;
    size_t count;
} rill_cells;

/* Each of at most 2^32 cells is a state of `each`, which is bound with `many`, depends on no order,
 * and is not pinned. A zeroed state must be a supplied one. */
void rill_cells_bind(rill_cells *cells, const rill_collector *each, size_t count);

/* Whether a worker should share cells, and not keep so many bytes of its own. */
bool rill_cells_are_large(size_t bytes, const rill_worker *worker);

/* Adds element i to cell numbers[i], in the exchange *x, which this joins. */
rill_status rill_cells_add(const rill_cells *cells, rill_exchange *_Atomic *x,
                           const uint32_t *numbers, const rill_batch *batch, rill_worker *worker);

/* Gives the caller alone, until it unlocks them, the states from that of `cell` to the end of its
 * row. Null, with nothing locked, if there is no memory for them in `domain`. */
void *rill_cells_lock(const rill_cells *cells, rill_exchange *x, size_t cell, int32_t domain);
void rill_cells_unlock(rill_exchange *x, size_t cell);

/* The states from that of `cell` to the end of its row, in settled tables. Null if none of them has
 * had an element. */
void *rill_cells_at(const rill_cells *cells, const rill_group_tables *tables, size_t cell);

#endif
