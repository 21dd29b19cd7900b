/* A prefix scan as a barrier. One parallel pass finds each block's carry. The second pass is a
 * source that scans as it is read, so the prefixes are never stored on their way. */
#include "exec/job.h"
#include "exec/materialize.h"
#include "ops/prefix.h"
#include "pipeline/array.h"

#include <string.h>

/* Indexes that a task totals: a whole number of blocks. */
enum { TASK = 4 << RILL_LEAF_SHIFT_MAX };

typedef struct scanned {
    rill_source base;
    const rill_prefix *prefix;
    const char *input;
    rill_array copy;    /* holds the input, unless that is borrowed */
    rill_array carries; /* a state a block, and one to spare */
} scanned;

typedef struct scanning_reader {
    rill_reader base;
    void *state;
    uint64_t at; /* the index that `state` is before, or 0 */
    void *out;
} scanning_reader;

static void *carry_of(const scanned *s, uint64_t block) {
    return (char *)s->carries.data + block * s->prefix->state.size;
}

static const void *input_at(const scanned *s, uint64_t index) {
    return s->input + index * s->prefix->base.input.size;
}

static rill_status open_reader(rill_reader *reader) {
    scanning_reader *const r = (scanning_reader *)reader;
    const scanned *const s = (const scanned *)reader->source;
    rill_arena *const arena = &reader->worker->arena;
    r->state = rill_arena_alloc(arena, 1, s->prefix->state.size, s->prefix->state.align);
    r->out = rill_arena_alloc(arena, reader->capacity, s->base.type.size, s->base.type.align);
    return r->state && r->out ? RILL_OK : RILL_ERR_NO_MEMORY;
}

/* Brings the state to just before the next index. */
static rill_status seek(scanning_reader *r, const scanned *s) {
    const rill_prefix *const p = s->prefix;
    const uint64_t next = r->base.next;
    const uint64_t block = rill_leaf_at(0, next);
    const uint64_t start = rill_leaf_start(0, block);
    if (r->at <= start || r->at > next) {
        memcpy(r->state, carry_of(s, block), p->state.size);
        r->at = start;
    }
    rill_status status = RILL_OK;
    while (r->at < next && !status) {
        const size_t n = rill_least(next - r->at, RILL_BATCH_MAX);
        status = p->arithmetic->add(p, r->state, input_at(s, r->at), n, &r->base.worker->ahead);
        r->at += n;
    }
    return status;
}

static rill_status advance(rill_reader *reader, size_t most, rill_batch *batch) {
    scanning_reader *const r = (scanning_reader *)reader;
    const scanned *const s = (const scanned *)reader->source;
    const rill_prefix *const p = s->prefix;
    size_t n = rill_least(most, rill_prefix_block_end(reader->next) - reader->next);
    rill_status status = seek(r, s);
    if (!status) status = p->arithmetic->scan(p, r->state, input_at(s, r->at), &n, r->out);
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
    rill_array_free(&s->carries);
}

/* Leaves each block's total in the place of the next block's carry. */
static rill_status total_blocks(void *context, uint32_t worker, uint64_t task) {
    (void)worker;
    const scanned *const s = context;
    const rill_prefix *const p = s->prefix;
    const uint64_t end = rill_least((task + 1) * TASK, s->base.extent);
    rill_status status = RILL_OK;
    for (uint64_t at = task * TASK; at < end && !status;) {
        void *const total = memset(carry_of(s, rill_leaf_at(0, at) + 1), 0, p->state.size);
        const uint64_t block_end = rill_least(rill_prefix_block_end(at), end);
        while (at < block_end && !status) {
            const size_t n = rill_least(block_end - at, RILL_BATCH_MAX);
            rill_ahead ahead = {0};
            rill_ahead_note(&ahead, (uintptr_t)input_at(s, at), n * p->base.input.size);
            status = p->arithmetic->add(p, total, input_at(s, at), n, &ahead);
            at += n;
        }
    }
    return status;
}

static rill_status find_carries(rill_run *run, scanned *s) {
    const rill_prefix *const p = s->prefix;
    const uint64_t blocks = rill_leaf_at(0, s->base.extent - 1) + 1;
    rill_status status = rill_array_new(&s->carries, blocks + 1, p->state);
    if (!status)
        status = rill_parallel_for(run, rill_divide_up(s->base.extent, TASK), total_blocks, s);
    if (status) return status;
    void *const carry = memset(carry_of(s, blocks), 0, p->state.size);
    if (p->seeded) p->arithmetic->seed(p, carry);
    for (uint64_t block = 0; block < blocks && !status; block++) {
        if (block) status = p->arithmetic->merge(p, carry, carry_of(s, block));
        memcpy(carry_of(s, block), carry, p->state.size);
    }
    return status;
}

/* A reader that starts inside a block reads the block's earlier elements, which another worker may
 * be overwriting in place. A grain makes readers start there, so then the input is copied. */
static rill_status take_input(rill_run *run, const rill_segment *upstream, scanned *s) {
    s->input = run->settings.grain ? NULL : rill_segment_elements(upstream);
    s->base.extent = upstream->extent;
    if (s->input) return RILL_OK;
    const rill_status status = rill_segment_to_array(run, upstream, &s->copy);
    s->input = s->copy.data;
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
    s->prefix = (const rill_prefix *)stage;
    s->base.signature = rill_kernel_signature(&stage->kernel);
    rill_status status = take_input(run, upstream, s);
    if (!status && s->base.extent) {
        rill_source_follow(&s->base, s->input, stage->input.size);
        status = find_carries(run, s);
        if (status) status = rill_stage_failed(stage, status);
    }
    if (status)
        rill_source_free(&s->base);
    else
        *out = &s->base;
    return status;
}
