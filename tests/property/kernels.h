/* The kernels that recipes need, for each type of element. A context is the operation's arguments
 * unless it is named here. */
#ifndef RILL_TESTS_KERNELS_H
#define RILL_TESTS_KERNELS_H

#include "tests/property/recipe.h"

#include <rill.h>
#include <stdatomic.h>

/* The state of one run of a source. */
typedef struct origin {
    arguments with;
    int64_t start, next, end;
    const struct kernels *kernels;
    struct origin *self; /* as kernels get a copy */
    max_align_t data[];
} origin;

typedef struct tally {
    atomic_uint_fast64_t count, sum;
    outcome ordered;
} tally;

/* A digest of a run of elements, and what joining it multiplies an earlier one by. */
typedef struct partial {
    outcome outcome;
    uint64_t factor;
} partial;

/* Room for one element of any type. */
typedef struct slot {
    int64_t words[2];
} slot;

typedef struct kernels {
    rill_type type;
    void (*store)(void *elements, size_t i, int64_t value);
    int64_t (*load)(const void *elements, size_t i);
    const rill_indexed *tabulate; /* these four take an origin */
    const rill_supplier *supply;
    const rill_step *advance;
    const rill_predicate *before_end;
    const rill_predicate *passes;
    const rill_mapper *map, *squash_window, *to_inexact, *to_integer, *from_integer;
    const rill_key *key, *value;
    const rill_comparator *by_key;
    const rill_flat_mapper *flatten; /* takes a step */
    const rill_multi_mapper *repeat;
    const rill_reducer *compose;
    const rill_accumulator *fold;
    const rill_integrator *differences, *count_and_filter;
    const rill_finisher *emit_count;
    const rill_consumer *ignore;
    const rill_consumer *add_up, *add_in_order; /* these take a pointer to a tally */
} kernels;

const kernels *kernels_for(element_kind type);

/* Adds the counts of two states of `count_and_filter`. */
extern const rill_combiner *const add_counts;

#endif
