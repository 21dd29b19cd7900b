/* A collector that compares each element with the one expected at its position. */
#include "tests/io/fixture.h"

#include <string.h>

typedef struct expectation {
    const uint8_t *want;
    size_t size;
    size_t n;
} expectation;

typedef struct tally {
    uint64_t count;
    uint64_t wrong;
    uint64_t out_of_order;
    uint64_t checksum; /* of the positions, to notice one that comes twice */
    uint64_t first;
} tally;

static uint64_t scramble(uint64_t position) {
    return random_bits(&position);
}

static rill_status compare(const void *ctx, void *state, const rill_batch *batch, void *running) {
    (void)running;
    const expectation *e = ctx;
    tally *t = state;
    for (size_t i = 0; i < batch->count; i++, t->count++) {
        const uint64_t at = rill_batch_position(batch, i);
        if (t->count == 0) t->first = at;
        t->out_of_order += at != t->first + t->count;
        t->checksum += scramble(at);
        t->wrong += at >= e->n || memcmp((const uint8_t *)batch->data + i * e->size,
                                         e->want + at * e->size, e->size) != 0;
    }
    return RILL_OK;
}

RILL_COMBINER(add_tallies, tally, left, right) {
    if (left->count == 0) left->first = right->first;
    left->out_of_order +=
        right->out_of_order + (right->count && right->first != left->first + left->count);
    left->count += right->count;
    left->wrong += right->wrong;
    left->checksum += right->checksum;
}

static void check_stream(rill_stream *s, uint32_t freedom, const void *want, size_t n) {
    const expectation e = {want, rill_stream_type(s).size, n};
    const rill_accumulator accumulator = {.struct_size = sizeof accumulator,
                                          .input = rill_stream_type(s),
                                          .output = RILL_TYPE(tally),
                                          .batch = {compare}};
    const rill_collector_def def = {.struct_size = sizeof def,
                                    .characteristics = RILL_POSITIONS | freedom,
                                    .accumulator = &accumulator,
                                    .combiner = add_tallies};
    tally t;
    if (!CHECK_OK(rill_collect(s, rill_collector_of(&def, &e), &t, sizeof t))) return;
    uint64_t checksum = 0;
    for (size_t i = 0; i < n; i++) checksum += scramble(i);
    CHECK_INT(t.count, n);
    CHECK_INT(t.wrong, 0);
    CHECK_INT(t.checksum, checksum);
    if (!freedom) CHECK_INT(t.out_of_order, 0);
}

void check_elements(rill_stream ordered, rill_stream unordered, const void *want, size_t n) {
    check_stream(&ordered, 0, want, n);
    check_stream(&unordered, RILL_UNORDERED, want, n);
}
