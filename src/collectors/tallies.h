/* A count, and perhaps an exact sum of weights, for each of a fixed number of slots. They are the
 * state of a histogram or of dense counts: arrays of a worker's own, or cells that all share. */
#ifndef RILL_COLLECTORS_TALLIES_H
#define RILL_COLLECTORS_TALLIES_H

#include "collectors/large/cells.h"
#include "saved/codec.h"

/* The first member of such a collector. */
typedef struct rill_tallying {
    rill_collector base;
    size_t slots;
    bool weighted;
    rill_cells cells;
} rill_tallying;

/* One of `many` ends after its arrays, and has them from the start. */
typedef struct rill_slot_tallies {
    uint64_t *counts;
    rill_compact *weights;
    rill_exchange *_Atomic exchange; /* set only if there are no arrays */
    rill_run *run;                   /* that filled the arrays, or null */
} rill_slot_tallies;

/* Sets the state and the merging, once `slots` and `weighted` are set. */
void rill_tallying_bind(rill_tallying *c);

/* Comes before a worker adds to the state. Unless it then has arrays, it must post.
 */
rill_status rill_tallying_begin(const rill_collector *c, rill_slot_tallies *t, rill_worker *worker);

/* Counts n <= RILL_BATCH_MAX elements in shared cells. `weights` is null if there are none. */
rill_status rill_tallying_post(const rill_collector *c, rill_slot_tallies *t, const uint32_t *slots,
                               const double *weights, size_t n, rill_worker *worker);

/* Writes each slot's count, and its rounded weight, to whichever of the two is not null. */
rill_status rill_tallying_finish(const rill_collector *c, rill_slot_tallies *t, uint64_t *counts,
                                 double *weights);

/* These serve as its operations. The saved form is that of the slots alone. */
rill_status rill_tallying_supply(const rill_collector *c, void *state);
rill_status rill_tallying_combine(const rill_collector *c, void *left, void *right);
void rill_tallying_save(const rill_collector *c, void *state, rill_encoder *out);
void rill_tallying_load(const rill_collector *c, void *state, rill_decoder *in);
void rill_tallying_destroy(const rill_collector *c, void *state);
void rill_tallying_dispose(rill_collector *c);

#endif
