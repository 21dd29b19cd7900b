/* A gatherer with a combiner, in parallel. It is a collector whose state is a leaf's output, as a
 * list of blocks, and then the caller's state. Combining joins lists, so nothing is copied until
 * the end. */
#include "base/memory.h"
#include "containers/array.h"
#include "exec/drive.h"
#include "exec/job.h"
#include "ops/gather.h"

#include <stdio.h>
#include <string.h>

enum { FIRST_BLOCK = 256, LARGEST_BLOCK = 64 << 10 };

/* Its elements follow it, at their alignment. */
typedef struct block {
    struct block *next;
    char *data;
    size_t count;
    size_t capacity;
} block;

typedef struct leaf {
    block *first;
    block *last;
    bool stopped;
} leaf;

typedef struct by_leaf {
    rill_collector base;
    const rill_gather_stage *stage;
    size_t state_offset;
} by_leaf;

static const rill_gather_stage *stage_of(const rill_collector *c) {
    return ((const by_leaf *)c)->stage;
}

static void *state_of(const rill_collector *c, void *l) {
    return (char *)l + ((const by_leaf *)c)->state_offset;
}

static void free_blocks(block *b) {
    while (b) {
        block *const next = b->next;
        free(b);
        b = next;
    }
}

static void append_blocks(leaf *l, block *first, block *last) {
    *(l->last ? &l->last->next : &l->first) = first;
    l->last = last;
}

typedef struct writer {
    rill_emitter base;
    rill_type type;
} writer;

static void keep_written(const rill_emitter *e) {
    ((leaf *)e->owner)->last->count += rill_emitter_written(e).count;
}

/* Points the writer at what is left of its leaf's last block, or at a new one. */
static rill_status find_room(writer *w) {
    leaf *const l = w->base.owner;
    const size_t size = w->type.size;
    if (!l->last || l->last->count == l->last->capacity) {
        const size_t bytes = l->last ? 2 * l->last->capacity * size : FIRST_BLOCK;
        const size_t capacity = rill_most(rill_least(bytes, LARGEST_BLOCK) / size, 1);
        const size_t align = rill_most(w->type.align, _Alignof(block));
        const size_t header = rill_round_up(sizeof(block), align);
        block *const b = rill_malloc_aligned(1, header + capacity * size, align);
        if (!b) return RILL_ERR_NO_MEMORY;
        *b = (block){.data = (char *)b + header, .capacity = capacity};
        append_blocks(l, b, b);
    }
    block *const b = l->last;
    rill_emitter_point(&w->base, b->data + b->count * size, b->capacity - b->count);
    return RILL_OK;
}

static rill_status refill(rill_emitter *e) {
    keep_written(e);
    return find_room((writer *)e);
}

static rill_status open_writer(writer *w, const rill_collector *c, leaf *l) {
    const rill_type type = stage_of(c)->base.output;
    *w = (writer){{.refill = refill, .owner = l, .size = type.size}, type};
    return find_room(w);
}

static rill_status supply(const rill_collector *c, void *state) {
    return rill_gather_initialize(stage_of(c), state_of(c, state));
}

static rill_status accumulate(const rill_collector *c, void *state, const rill_batch *batch,
                              rill_worker *worker) {
    leaf *const l = state;
    writer w;
    rill_status status = open_writer(&w, c, l);
    if (status) return status;
    status = rill_gather_integrate(stage_of(c), state_of(c, l), batch, &w.base, &l->stopped);
    keep_written(&w.base);
    worker->satisfied = l->stopped && !status;
    return status;
}

static rill_status combine(const rill_collector *c, void *left, void *right) {
    leaf *const l = left;
    leaf *const r = right;
    if (l->stopped) return RILL_OK;
    if (r->first) append_blocks(l, r->first, r->last);
    r->first = r->last = NULL;
    l->stopped = r->stopped;
    const rill_kernel *const k = &stage_of(c)->how.combiner;
    return RILL_CALL(rill_combiner_fn, k, state_of(c, l), state_of(c, r));
}

/* The result is the first block. */
static rill_status finish(const rill_collector *c, void *state, void *result) {
    leaf *const l = state;
    writer w;
    rill_status status = open_writer(&w, c, l);
    if (!status) status = rill_gather_finish(stage_of(c), state_of(c, l), &w.base);
    if (status) return status;
    keep_written(&w.base);
    *(block **)result = l->first;
    l->first = l->last = NULL;
    return RILL_OK;
}

static void destroy(const rill_collector *c, void *state) {
    free_blocks(((leaf *)state)->first);
    rill_gather_destroy(stage_of(c), state_of(c, state));
}

typedef struct move {
    char *to;
    const char *from;
    size_t bytes;
} move;

static rill_status do_move(void *context, uint32_t worker, uint64_t index) {
    const move *const m = (const move *)context + index;
    (void)worker;
    memcpy(m->to, m->from, m->bytes);
    return RILL_OK;
}

/* On failure *out may still need to be freed. */
static rill_status flatten(rill_run *run, const block *first, rill_type type, rill_array *out) {
    size_t blocks = 0;
    uint64_t count = 0;
    for (const block *b = first; b; b = b->next, blocks++) count += b->count;
    const rill_status status = rill_array_new(out, count, type);
    if (status || !count) return status;
    move *const moves =
        rill_arena_alloc(&rill_run_worker(run, 0)->arena, blocks, sizeof *moves, _Alignof(move));
    if (!moves) return RILL_ERR_NO_MEMORY;
    char *to = out->data;
    move *m = moves;
    for (const block *b = first; b; b = b->next, m++) {
        *m = (move){to, b->data, b->count * type.size};
        to += m->bytes;
    }
    return rill_parallel_for(run, blocks, do_move, moves);
}

static rill_status collect(const rill_gather_stage *stage, rill_run *run,
                           const rill_segment *upstream, block **out) {
    static const rill_collector_ops ops = {.supply = supply,
                                           .accumulate = accumulate,
                                           .combine = combine,
                                           .finish = finish,
                                           .destroy = destroy};
    char name[32];
    (void)snprintf(name, sizeof name, "gather (stage %u)", stage->base.number);
    const uint32_t align = (uint32_t)rill_most(stage->how.state.align, _Alignof(leaf));
    const size_t offset = rill_round_up(sizeof(leaf), align);
    const size_t size = rill_round_up(offset + stage->how.state.size, align);
    const by_leaf c = {.base = {.ops = &ops,
                                .name = name,
                                .input = stage->base.input,
                                .state = {RILL_RECORD, align, size},
                                .merging = RILL_MERGE_BY_LEAF,
                                .stopping = RILL_STOP_AT_FIRST,
                                .sees_order = true},
                       .stage = stage,
                       .state_offset = offset};
    return rill_drive(run, upstream, &c.base, (void *)out);
}

rill_status rill_gather_by_leaf(const rill_stage *stage, rill_run *run,
                                const rill_segment *upstream, rill_source **out) {
    block *blocks = NULL;
    rill_array array = {0};
    rill_status status = collect((const rill_gather_stage *)stage, run, upstream, &blocks);
    if (!status) status = flatten(run, blocks, stage->output, &array);
    free_blocks(blocks);
    if (status) {
        rill_array_free(&array);
        return status;
    }
    *out = rill_array_source(&array);
    return *out ? RILL_OK : RILL_ERR_NO_MEMORY;
}
