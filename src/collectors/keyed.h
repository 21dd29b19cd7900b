/* What the collectors share that judge each element by a number: its key, or else itself. */
#ifndef RILL_COLLECTORS_KEYED_H
#define RILL_COLLECTORS_KEYED_H

#include "collectors/numeric.h"
#include "pipeline/kernel.h"

/* The first member of such a collector's own struct. */
typedef struct rill_keyed {
    rill_collector base;
    rill_kernel key; /* zeroed if there is none */
    rill_kind kind;  /* of the numbers */
    bool greatest;   /* which end is the best */
} rill_keyed;

/* Room for the keys of a batch, in any type. */
typedef union rill_key_room {
    double f64[RILL_BATCH_MAX];
    float f32[RILL_BATCH_MAX];
    int64_t i64[RILL_BATCH_MAX];
} rill_key_room;

/* A collector of `size` bytes if its `ops` are those given, and otherwise one that has failed. */
static inline rill_collector *rill_keyed_new(size_t size, const rill_collector_ops *ops,
                                             const rill_key *key, const void *ctx, bool greatest) {
    rill_kernel kernel = {0};
    const rill_status status =
        key ? rill_kernel_adopt(&kernel, key, ctx, RILL_TAKES_AND_MAKES) : RILL_OK;
    if (status) return rill_collector_failed(status);
    rill_keyed *const k = rill_collector_new(size, ops);
    if (!k) return rill_collector_no_memory();
    k->key = kernel;
    k->greatest = greatest;
    return &k->base;
}

/* What a terminal that needs a key runs when it is given none. */
static inline rill_collector *rill_keyed_missing(void) {
    return rill_collector_failed(rill_fail(RILL_ERR_ARGUMENT, "the key is null"));
}

static inline rill_status rill_keyed_bind(rill_keyed *k) {
    rill_collector *const c = &k->base;
    c->merging = RILL_MERGE_ANY_ORDER;
    c->positions = true;
    c->signature = rill_kernel_signature(&k->key);
    k->kind = k->key.batch ? k->key.output.kind : c->input.kind;
    if (!k->key.batch) return rill_type_expect_numeric(c->name, c->input);
    if (k->kind == RILL_RECORD)
        return rill_fail(RILL_ERR_TYPE, "%s takes a key that is a number, not a record", c->name);
    return rill_type_expect(c->name, k->key.input, c->input);
}

/* Makes `numbers` the batch's numbers, at the same positions. */
static inline rill_status rill_keyed_numbers(const rill_keyed *k, const rill_batch *batch,
                                             rill_key_room *room, rill_batch *numbers) {
    *numbers = *batch;
    if (!k->key.batch) return RILL_OK;
    numbers->data = room;
    return RILL_CALL(rill_mapper_fn, &k->key, batch->data, batch->count, room);
}

/* The parameters that a saved state must share. */
static inline uint64_t rill_keyed_mark(const rill_keyed *k) {
    return (uint64_t)k->kind << 2 | (uint64_t)(k->key.batch != NULL) << 1 | k->greatest;
}

#endif
