/* The collectors whose results are arrays. See docs/architecture.md. */
#ifndef RILL_COLLECTORS_ARRAY_ARRAYER_H
#define RILL_COLLECTORS_ARRAY_ARRAYER_H

#include "collectors/array/bank.h"

typedef struct rill_arrayer {
    rill_collector base;
    rill_formula formula;
    rill_chart chart;
    rill_cells cells;
    rill_bank *_Atomic bank; /* while it is open */
    bool for_terminal;       /* which checks the chart and the memory itself */
    double *out;             /* set for one that keeps no store; see rill_arrayer_write_through */
} rill_arrayer;

typedef struct rill_array_state {
    rill_store store;
    rill_bank *bank;  /* null unless it has added to one */
    rill_tile *open;  /* null, or the tile that is being added to */
    rill_tile *first; /* with no store: null, or an earlier one that the state before may share */
    rill_swath swath; /* the latest */
} rill_array_state;

/* An arrayer with these operations and a zeroed chart, or else null and a failed one in *failed. */
rill_arrayer *rill_arrayer_new(const rill_collector_ops *ops, rill_op op, rill_collector **failed);

/* Returns it if its chart was made with RILL_OK, and otherwise frees it and returns a failed one.
 */
rill_collector *rill_arrayer_charted(rill_arrayer *a, rill_status status);

/* The rest of `bind`, once the input is known to hold numbers of this kind. */
rill_status rill_arrayer_bind(rill_arrayer *a, rill_kind kind);

/* Moves the open tile's cells, if any, to the store. */
rill_status rill_arrayer_flush(const rill_arrayer *a, rill_array_state *s);

/* The operations but `bind` and `accumulate`. */
rill_status rill_arrayer_combine(const rill_collector *c, void *left, void *right);
rill_status rill_arrayer_finish(const rill_collector *c, void *state, void *result);
void rill_arrayer_save(const rill_collector *c, void *state, rill_encoder *out);
void rill_arrayer_load(const rill_collector *c, void *state, rill_decoder *in);
rill_status rill_arrayer_move(const rill_collector *c, void *to, void *from);
void rill_arrayer_destroy(const rill_collector *c, void *state);
void rill_arrayer_dispose(rill_collector *c);

#define RILL_ARRAYER_OPS                                                                       \
    .combine = rill_arrayer_combine, .finish = rill_arrayer_finish, .save = rill_arrayer_save, \
    .load = rill_arrayer_load, .move = rill_arrayer_move, .destroy = rill_arrayer_destroy,     \
    .dispose = rill_arrayer_dispose

/* The `accumulate` of axes and segments. */
rill_status rill_arrayer_add_by_position(const rill_collector *c, void *state,
                                         const rill_batch *batch, rill_worker *worker);

/* Makes a bound one of those round each tile into `out` once it is finished, and keep no store. Its
 * batches must then come tile after tile. Cells that no element is near are not written. */
void rill_arrayer_write_through(rill_arrayer *a, double *out);

/* With no store: the state has gone on to the tile that starts at this cell. */
rill_status rill_arrayer_pass_on(const rill_arrayer *a, rill_array_state *s, size_t tile);

#endif
