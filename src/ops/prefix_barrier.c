/* A prefix scan as a barrier. One parallel pass finds each block's carry. The second pass is a
 * source that scans as it is read, so the prefixes are never stored on their way. Where memory sets
 * the pace, each reader makes the first pass over its own run, which is then in cache. */
#include "containers/array.h"
#include "exec/materialize.h"
#include "kernels/kernels.h"
#include "numa/topology.h"
#include "ops/prefix_carries.h"

#include <string.h>

typedef struct scanned {
    rill_source base;
    rill_carries *carries; /* its own, which readers change */
    rill_array copy;       /* holds the input, unless that is borrowed */
    rill_carries own;
} scanned;

typedef struct scanning_reader {
    rill_reader base;
    void *state;
    uint64_t at; /* the index that `state` is before, or 0 */
    void *out;
} scanning_reader;

static rill_status open_reader(rill_reader *reader) {
    scanning_reader *const r = (scanning_reader *)reader;
    const scanned *const s = (const scanned *)reader->source;
    rill_arena *const arena = &reader->worker->arena;
    r->state = rill_arena_alloc(arena, 1, s->own.prefix->state.size, s->own.prefix->state.align);
    r->out = rill_arena_alloc(arena, reader->capacity, s->base.type.size, s->base.type.align);
    return r->state && r->out ? RILL_OK : RILL_ERR_NO_MEMORY;
}

/* Brings the state to just before the next index. */
static rill_status seek(scanning_reader *r, const scanned *s) {
    const rill_prefix *const p = s->own.prefix;
    const uint64_t next = r->base.next;
    const uint64_t block = rill_leaf_at(0, next);
    const uint64_t start = rill_leaf_start(0, block);
    rill_status status = rill_carries_reach(s->carries, next, r->base.end);
    if (!status && (r->at <= start || r->at > next)) {
        memcpy(r->state, rill_carry_of(s->carries, block), p->state.size);
        r->at = start;
    }
    while (r->at < next && !status) {
        const size_t n = rill_least(next - r->at, RILL_BATCH_MAX);
        status = p->arithmetic->add(p, r->state, rill_carries_input(s->carries, r->at), n,
                                    &r->base.worker->ahead);
        r->at += n;
    }
    return status;
}

static rill_status advance(rill_reader *reader, size_t most, rill_batch *batch) {
    scanning_reader *const r = (scanning_reader *)reader;
    const scanned *const s = (const scanned *)reader->source;
    const rill_prefix *const p = s->own.prefix;
    size_t n = rill_least(most, rill_prefix_block_end(reader->next) - reader->next);
    rill_status status = seek(r, s);
    if (!status)
        status =
            p->arithmetic->scan(p, r->state, rill_carries_input(s->carries, r->at), &n, r->out);
    if (status) {
        r->at = 0;
        return rill_stage_failed(&p->base, status);
    }
    batch->data = r->out;
    batch->count = n;
    r->at = reader->next += n;
    return RILL_OK;
}

static void destroy(rill_source *source) {
    scanned *const s = (scanned *)source;
    rill_array_free(&s->copy);
    rill_carries_free(&s->own);
}

/* With several domains, each starts on its own part of the input, and so needs all totals at once.
 */
static bool totals_as_it_goes(const rill_run *run, const scanned *s) {
    const rill_prefix *const p = s->own.prefix;
    return p->arithmetic->quick && s->base.extent >= RILL_FAR_BYTES / p->base.input.size &&
           (run->team == 1 || rill_domain_count() == 1);
}

static rill_status find_carries(rill_run *run, scanned *s) {
    rill_segment all = rill_segment_of(&s->base);
    all.internal = true;
    s->own.count = s->base.extent;
    const rill_status status = rill_carries_open(&s->own);
    return status || totals_as_it_goes(run, s) ? status : rill_carries_find_all(&s->own, run, &all);
}

/* A reader that starts inside a block reads the block's earlier elements, which another worker may
 * be overwriting in place. A grain makes readers start there, so then the input is copied. */
static rill_status take_input(rill_run *run, const rill_segment *upstream, scanned *s) {
    s->own.input = run->settings.grain ? NULL : rill_segment_elements(upstream);
    s->base.extent = upstream->extent;
    if (s->own.input) return RILL_OK;
    const rill_status status = rill_segment_to_array(run, upstream, &s->copy);
    s->own.input = s->copy.data;
    s->base.extent = s->copy.count;
    return status;
}

rill_status rill_prefix_barrier(const rill_stage *stage, rill_run *run,
                                const rill_segment *upstream, rill_source **out) {
    static const rill_source_ops ops = {.name = "prefixes",
                                        .reader_size = sizeof(scanning_reader),
                                        .whole_leaves = true,
                                        .open = open_reader,
                                        .advance = advance,
                                        .destroy = destroy};
    scanned *const s = rill_source_new(sizeof *s, &ops, stage->output, RILL_FLAGS_ARRAY, 0);
    if (!s) return RILL_ERR_NO_MEMORY;
    s->carries = &s->own;
    s->own.prefix = (const rill_prefix *)stage;
    s->base.signature = rill_kernel_signature(&stage->kernel);
    rill_status status = take_input(run, upstream, s);
    if (!status && s->base.extent) {
        rill_source_follow(&s->base, s->own.input, stage->input.size);
        status = find_carries(run, s);
        if (status) status = rill_stage_failed(stage, status);
    }
    if (status)
        rill_source_free(&s->base);
    else
        *out = &s->base;
    return status;
}
