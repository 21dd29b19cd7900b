/* All of a chart's tiles at once, for elements that come row after row and not tile after tile.
 * Merging a tile into the store for each row would cost ten times as much as adding that row.
 *
 * It belongs to the collector, and states only point to it. Neighbouring workers share a copy of
 * the tiles, each under a lock of its own. */
#ifndef RILL_COLLECTORS_ARRAY_BANK_H
#define RILL_COLLECTORS_ARRAY_BANK_H

#include "collectors/array/store.h"
#include "collectors/array/tile.h"

#include <pthread.h>

typedef struct rill_banked {
    _Alignas(RILL_CACHE_LINE) pthread_mutex_t lock;
    rill_tile *tile; /* null until it is first locked */
} rill_banked;

typedef struct rill_bank rill_bank;

/* Whether the worker's elements are better added to a bank than to one tile at a time. */
bool rill_bank_suits(const rill_chart *chart, const rill_cells *cells, const rill_worker *worker);

/* Returns *home, which it opens if that is null. Null if there is no memory. */
rill_bank *rill_bank_join(rill_bank *_Atomic *home, const rill_chart *chart,
                          const rill_cells *cells, const rill_worker *worker);

/* The tile that starts at this cell, which is the worker's alone until it is unlocked. */
rill_banked *rill_bank_lock(rill_bank *bank, size_t cell, const rill_worker *worker);

static inline void rill_bank_unlock(rill_banked *held) {
    if (held) (void)pthread_mutex_unlock(&held->lock);
}

/* Moves all to the store, once no worker adds any more, and closes the bank. It may fork the run.
 */
rill_status rill_bank_drain(rill_bank *bank, rill_store *store);

/* Frees it and clears its home. Harmless on null. */
void rill_bank_close(rill_bank *bank);

#endif
