#include "base/error.h"
#include "base/mix.h"
#include "base/type.h"
#include "exec/consume.h"
#include "exec/materialize.h"

typedef struct tally {
    uint64_t count;
    bool known;
} tally;

typedef struct target {
    void *buffer;
    size_t capacity;
    rill_type type;
    tally tally;
} target;

static rill_status finish(rill_run *run, const rill_segment *segment, void *context) {
    target *const t = context;
    if (!t->buffer && t->capacity)
        return rill_fail(RILL_ERR_ARGUMENT, "copy_into: the buffer is null");
    rill_status status = rill_type_check(t->type);
    if (status) return rill_fail_within(status, "copy_into");
    status = rill_type_expect("copy_into", t->type, rill_segment_type(segment));
    if (!status) status = rill_segment_copy(run, segment, t->buffer, t->capacity, &t->tally.count);
    t->tally.known = status == RILL_OK || status == RILL_ERR_CAPACITY;
    return status;
}

static void tell_count(void *count, const void *counted) {
    const tally *const t = counted;
    if (count && t->known) *(size_t *)count = t->count;
}

rill_status rill_copy_into(rill_stream *s, void *buffer, size_t capacity, rill_type type,
                           size_t *count) {
    target t = {buffer, capacity, type, {0}};
    const rill_errand errand = {
        .goal.name = "copy_into",
        .ending = finish,
        .context = &t,
        .digest = rill_mix(rill_mix(rill_mix((uintptr_t)buffer, capacity), type.size), type.kind),
        .outputs = {.results = {{&t.tally, sizeof t.tally}},
                    .after_failure = true,
                    .add = tell_count,
                    .sum = count}};
    return rill_run_errand(s, &errand);
}
