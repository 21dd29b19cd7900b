/* A prefix scan as a sink. */
#include "ops/prefix.h"

#include <string.h>

static void *new_state(rill_sink *sink, const rill_prefix *p) {
    return rill_arena_zeroed(&sink->worker->arena, p->state.size, p->state.align);
}

rill_status rill_prefix_begin(rill_sink *sink) {
    rill_prefix_sink *const s = (rill_prefix_sink *)sink;
    const rill_prefix *const p = (const rill_prefix *)sink->stage;
    s->out = rill_sink_buffer(sink, p->base.output);
    s->running = new_state(sink, p);
    if (!s->out || !s->running) return RILL_ERR_NO_MEMORY;
    if (p->seeded) p->arithmetic->seed(p, s->running);
    s->block_end = p->arithmetic->exact ? UINT64_MAX : rill_prefix_block_end(0);
    if (p->arithmetic->exact) return RILL_OK;
    s->carry = new_state(sink, p);
    s->total = new_state(sink, p);
    if (!s->carry || !s->total) return RILL_ERR_NO_MEMORY;
    memcpy(s->carry, s->running, p->state.size);
    return RILL_OK;
}

static rill_status next_block(rill_prefix_sink *s, const rill_prefix *p) {
    const rill_status status = p->arithmetic->merge(p, s->carry, s->total);
    memcpy(s->running, s->carry, p->state.size);
    memset(s->total, 0, p->state.size);
    s->block_end = rill_prefix_block_end(s->index);
    return status;
}

/* Counts in *done the prefixes that are good. */
static rill_status scan_batch(rill_prefix_sink *s, const rill_batch *batch, size_t *done) {
    const rill_prefix *const p = (const rill_prefix *)s->base.stage;
    rill_status status = RILL_OK;
    while (*done < batch->count && !status) {
        if (s->total && s->index == s->block_end) status = next_block(s, p);
        const char *const in = (const char *)batch->data + *done * p->base.input.size;
        size_t n = rill_least(batch->count - *done, s->block_end - s->index);
        if (!status && s->total)
            status = p->arithmetic->add(p, s->total, in, n, &s->base.worker->ahead);
        if (status) break;
        status = p->arithmetic->scan(p, s->running, in, &n, s->out + *done * p->base.output.size);
        *done += n;
        s->index += n;
    }
    return status;
}

/* A later stage may be content with the prefixes before an overflow, so they go first. */
rill_status rill_prefix_accept(rill_sink *sink, rill_batch *batch) {
    rill_prefix_sink *const s = (rill_prefix_sink *)sink;
    size_t done = 0;
    const rill_status status = scan_batch(s, batch, &done);
    batch->data = s->out;
    batch->count = done;
    if (!status || !done) return status;
    rill_failure_keep(&s->failure, status);
    sink->more = true;
    return RILL_OK;
}

rill_status rill_prefix_resume(rill_sink *sink, rill_batch *batch) {
    (void)batch;
    return rill_failure_report(&((rill_prefix_sink *)sink)->failure);
}

void rill_prefix_close(rill_sink *sink) {
    rill_failure_clear(&((rill_prefix_sink *)sink)->failure);
}
