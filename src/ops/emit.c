#include "ops/emit.h"

#include "base/fpenv.h"

#include <string.h>

bool rill_downstream_flush(rill_downstream *to) {
    if (!to) return false;
    rill_emitter *const e = (rill_emitter *)to;
    rill_status status = RILL_OK;
    /* Later stages run here, in the middle of a kernel. */
    if (to->open && to->next != e->start) RILL_IN_DEFAULT_FPENV(status = e->refill(e));
    if (status) {
        rill_failure_keep(&e->failure, status);
        to->open = false;
    }
    /* Room for one, so that every further element comes back here to be refused. */
    if (!to->open) *to = (rill_downstream){e->start, e->start + e->size, false};
    return to->open;
}

rill_status rill_emitter_settle(rill_emitter *e, rill_status status) {
    if (!e->failure.status) return status;
    status = rill_failure_report(&e->failure);
    rill_failure_clear(&e->failure);
    return status;
}

static rill_status push(rill_emitter *e) {
    rill_sink *const sink = e->owner;
    rill_batch rest = rill_emitter_written(e);
    const rill_batch batch = rill_batch_take(&rest, sink->capacity, e->size);
    const rill_status status = rill_sink_push(sink, &batch);
    memmove(e->start, rest.data, rest.count * e->size);
    e->to.next = e->start + rest.count * e->size;
    e->to.open = rill_sink_wanted(sink);
    return status;
}

/* One more than a batch, so that a stage that emits at most once an element never pushes. Pushes
 * nest on the stack, and returning a batch does not. */
static size_t room_of(const rill_sink *sink) {
    return sink->capacity + 1;
}

void *rill_emitter_buffer(const rill_sink *sink) {
    const rill_type type = sink->stage->output;
    return rill_arena_alloc(&sink->worker->arena, room_of(sink), type.size, type.align);
}

rill_emitter rill_emitter_for(rill_sink *sink, void *buffer) {
    rill_emitter e = {.refill = push, .owner = sink, .size = sink->stage->output.size};
    rill_emitter_point(&e, buffer, room_of(sink));
    return e;
}
