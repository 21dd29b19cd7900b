/* The library's side of a rill_downstream. */
#ifndef RILL_OPS_EMIT_H
#define RILL_OPS_EMIT_H

#include "base/error.h"
#include "pipeline/stage.h"

#include <rill/downstream.h>

typedef struct rill_emitter rill_emitter;

/* Takes what has been written and points the downstream at new room, or clears its `open`. */
typedef rill_status rill_refill_fn(rill_emitter *e);

struct rill_emitter {
    rill_downstream to;
    rill_refill_fn *refill;
    void *owner;
    size_t size;          /* of an element */
    char *start;          /* of the present room */
    rill_failure failure; /* of a refill, kept because the caller's code runs on after it */
};

static inline void rill_emitter_point(rill_emitter *e, char *room, size_t count) {
    e->start = room;
    e->to = (rill_downstream){room, room + count * e->size, true};
}

/* What has been written since the last refill. */
static inline rill_batch rill_emitter_written(const rill_emitter *e) {
    return (rill_batch){.data = e->start, .count = (size_t)(e->to.next - e->start) / e->size};
}

/* Must follow each call of a kernel, with its status. A refill's failure came first, and wins. */
rill_status rill_emitter_settle(rill_emitter *e, rill_status status);

/* Room in the sink's arena for rill_emitter_for, or null. */
void *rill_emitter_buffer(const rill_sink *sink);

/* An emitter that pushes the sink's output downstream whenever that is more than a batch. What is
 * left at the end is at most one batch. */
rill_emitter rill_emitter_for(rill_sink *sink, void *buffer);

#endif
