/* One callback of every kind, over int64_t. Any one call can be made to fail, and all that they
 * set up is counted until it is destroyed. */
#ifndef RILL_TESTS_CALLBACKS_H
#define RILL_TESTS_CALLBACKS_H

#include <rill.h>

#include <stdatomic.h>

/* clang-format off */
typedef enum callback {
    PREDICATE, MAPPER, KEY, INDEXED, CELL, CONSUMER, REDUCER, COMPARATOR, STEP, SUPPLIER,
    MULTI_MAPPER, FLAT_MAPPER, PULL, TRY_SPLIT, OPEN, READ, SUPPLY, ACCUMULATOR, COMBINER, FINISH,
    SAVE, LOAD, INTEGRATOR, FINISHER, CALLBACKS
} callback;
/* clang-format on */

/* The context of every callback. */
typedef struct witness {
    callback victim;
    int64_t strike; /* the victim's call that fails, from 1, or 0 for none */
    _Atomic int64_t calls[CALLBACKS];
    _Atomic int64_t alive; /* states, results, pieces, readers and close handlers still due */
    _Atomic int64_t pulled;
    int64_t size;
} witness;

/* A state or result. The token is from malloc, so that a sanitizer sees its misuse. */
typedef struct owner {
    int64_t sum;
    void *token;
} owner;

void disown(const void *ctx, void *state);

/* Adds a close handler. */
rill_stream *watched(rill_stream *s, witness *w);

extern const rill_predicate not_sevenfold, always, never;
extern const rill_mapper halved, sum_of_owner;
extern const rill_key residue;
extern const rill_indexed scrambled;
extern const rill_cell cell_index;
extern const rill_consumer ignore;
extern const rill_reducer plus;
extern const rill_comparator ascending;
extern const rill_step successor;
extern const rill_supplier ones;
extern const rill_multi_mapper twice;
extern const rill_flat_mapper short_run;
extern const rill_accumulator add_up, add_leaves;
extern const rill_combiner add_sums;

/* Each has w->size elements. */
rill_stream of_pull(witness *w);
rill_stream of_spliterator(witness *w);
rill_stream of_reader(witness *w);

/* Gives an owner. */
rill_collector *owning_collector(witness *w, uint32_t characteristics);
rill_gatherer *owning_gatherer(witness *w, bool combines);

#endif
