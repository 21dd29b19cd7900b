/* All the cells of an array, with their exact states: a worker's own copy, or one that all share.
 */
#ifndef RILL_COLLECTORS_ARRAY_STORE_H
#define RILL_COLLECTORS_ARRAY_STORE_H

#include "collectors/array/tile.h"
#include "collectors/large/cells.h"

/* Zeroed, every cell is empty. It may be moved by copying its bytes. */
typedef struct rill_store {
    rill_pages own;
    rill_exchange *_Atomic exchange; /* set only if it has none of its own */
    rill_run *run;                   /* that fills it, if that has a team */
    int32_t domain;                  /* of the worker that last added to it */
    bool swept;                      /* its own cells have no spills left to free */
} rill_store;

/* In all of these, `cells` is bound to a rill_formula. */

static inline const rill_formula *rill_formula_of(const rill_cells *cells) {
    return (const rill_formula *)cells->sharing.form.slots.down;
}

/* Whether so many copies of the cells fit the machine's memory. The second fails unless one does.
 */
bool rill_store_fits(const rill_cells *cells, size_t copies);
rill_status rill_store_check(const rill_cells *cells);

/* How many copies a team may have in all. */
size_t rill_store_copies(const rill_cells *cells, size_t team);

/* Gives it cells of its own if it has none yet. `run` is null unless the caller may fork it. */
rill_status rill_store_provide(const rill_cells *cells, rill_store *s, rill_run *run);

/* Comes before a worker adds to the store. `alone` keeps it from sharing. */
rill_status rill_store_begin(const rill_cells *cells, rill_store *s, bool alone,
                             rill_worker *worker);

/* Adds item i to cell ids[i]. */
rill_status rill_store_add(const rill_cells *cells, rill_store *s, const uint32_t *ids,
                           const rill_batch *items, rill_worker *worker);

/* Adds a tile's cells, and leaves it empty. */
rill_status rill_store_take_tile(const rill_cells *cells, rill_store *s, rill_tile *tile);

/* These serve a collector's operations of the same names. */
rill_status rill_store_combine(const rill_cells *cells, rill_store *left, rill_store *right);
rill_status rill_store_finish(const rill_cells *cells, rill_store *s, double *out);
rill_status rill_store_move(const rill_cells *cells, rill_store *to, rill_store *from);
void rill_store_save(const rill_cells *cells, rill_store *s, bool pauses, rill_encoder *out);
void rill_store_load(const rill_cells *cells, rill_store *s, bool pauses, rill_decoder *in);
void rill_store_destroy(const rill_cells *cells, rill_store *s);

#endif
