/* The sieve finds the first element with each key. Keys are shared out by their hashes between
 * partitions, each with an index of its own, so no table is ever touched by two workers at once. */
#ifndef RILL_OPS_DISTINCT_SIEVE_H
#define RILL_OPS_DISTINCT_SIEVE_H

#include "ops/distinct/lot.h"

#include <rill/node.h>

/* Set the first two members, and zero the rest. */
typedef struct rill_sieve {
    const rill_stage *stage;
    rill_run *run;
    uint32_t partition_count; /* a power of two, from the first round on */
    struct rill_sieve_partition *partitions;
    rill_arena *arenas; /* by worker; they hold what is kept */
    rill_batch *kept;   /* in order; a position is a place in the result */
    size_t kept_count;
    size_t kept_capacity;
    uint64_t total; /* of the elements in them */
} rill_sieve;

/* Sifts candidates that follow all those of earlier calls. Their runs may come in any order. */
rill_status rill_sieve_sift(rill_sieve *s, const rill_candidates *waiting, size_t count, bool last);

/* Copies what was kept into a new array. */
rill_status rill_sieve_finish(rill_sieve *s, rill_array *out);

void rill_sieve_free(rill_sieve *s);

#endif
