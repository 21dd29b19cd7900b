/* What the numeric collectors share. */
#ifndef RILL_COLLECTORS_NUMERIC_H
#define RILL_COLLECTORS_NUMERIC_H

#include "base/type.h"
#include "kernels/exact.h"
#include "pipeline/collector.h"
#include "saved/codec.h"

#include <rill/numeric.h>

_Static_assert(RILL_BATCH_MAX <= RILL_KERNEL_MAX, "a kernel takes a whole batch");

/* Binds a collector of numbers whose result depends on no order. */
static inline rill_status rill_bind_numeric(rill_collector *c, rill_type state, rill_type result) {
    c->state = state;
    c->result = result;
    c->merging = RILL_MERGE_ANY_ORDER;
    return rill_type_expect_numeric(c->name, c->input);
}

static inline rill_status rill_fail_empty(void) {
    return rill_fail(RILL_ERR_EMPTY, "the stream is empty");
}

static inline rill_i128 rill_i128_from(rill_int128 value) {
    return (rill_i128){(uint64_t)value, (int64_t)(value >> 64)};
}

#endif
