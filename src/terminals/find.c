/* find_first and find_any. A state is an element, and then the priority of the run that found it: 0
 * for none, and higher for earlier runs. */
#include "base/arith.h"
#include "pipeline/collector.h"

#include <rill/terminal.h>

#include <string.h>

static size_t priority_offset(const rill_collector *c) {
    return rill_round_up(c->input.size, sizeof(uint64_t));
}

static uint64_t *priority(const rill_collector *c, void *state) {
    return (uint64_t *)state + priority_offset(c) / sizeof(uint64_t);
}

static rill_status bind_first(rill_collector *c) {
    c->result = c->input;
    c->state = (rill_type){.align = (uint32_t)rill_most(c->input.align, sizeof(uint64_t)),
                           .size = priority_offset(c) + sizeof(uint64_t)};
    c->merging = RILL_MERGE_ANY_ORDER;
    c->stopping = RILL_STOP_AT_FIRST;
    c->sees_order = true;
    return RILL_OK;
}

static rill_status bind_any(rill_collector *c) {
    const rill_status status = bind_first(c);
    c->stopping = RILL_STOP_AT_ANY;
    return status;
}

static void offer(const rill_collector *c, void *state, const void *element,
                  uint64_t its_priority) {
    if (its_priority <= *priority(c, state)) return;
    memcpy(state, element, c->input.size);
    *priority(c, state) = its_priority;
}

static rill_status accumulate(const rill_collector *c, void *state, const rill_batch *batch,
                              rill_worker *worker) {
    offer(c, state, batch->data, UINT64_MAX - worker->origin);
    worker->satisfied = true;
    return RILL_OK;
}

static rill_status combine(const rill_collector *c, void *left, void *right) {
    offer(c, left, right, *priority(c, right));
    return RILL_OK;
}

static rill_status finish(const rill_collector *c, void *state, void *result) {
    if (!*priority(c, state)) return rill_fail(RILL_ERR_EMPTY, "there are no elements");
    return rill_state_is_result(c, state, result);
}

rill_status rill_find_first(rill_stream *s, void *out, size_t size) {
    static const rill_collector_ops ops = {.name = "find_first",
                                           .bind = bind_first,
                                           .accumulate = accumulate,
                                           .combine = combine,
                                           .finish = finish};
    return rill_collect(s, rill_collector_plain(&ops), out, size);
}

rill_status rill_find_any(rill_stream *s, void *out, size_t size) {
    static const rill_collector_ops ops = {.name = "find_any",
                                           .bind = bind_any,
                                           .accumulate = accumulate,
                                           .combine = combine,
                                           .finish = finish};
    return rill_collect(s, rill_collector_plain(&ops), out, size);
}
