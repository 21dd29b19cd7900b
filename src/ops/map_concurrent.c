/* The sink waits for at least `max` elements, so that short batches do not starve its team, and
 * then maps them one a call, in a run of its own. */
#include "exec/job.h"
#include "ops/gatherer.h"

#include <string.h>

typedef struct concurrent_stage {
    rill_stage base;
    uint32_t max;
} concurrent_stage;

typedef struct concurrent_sink {
    rill_sink base;
    rill_run *run;
    char *in;
    char *out;
    size_t waiting;  /* elements in `in` */
    rill_batch rest; /* of `out` */
} concurrent_sink;

static uint32_t max_of(const rill_sink *sink) {
    return ((const concurrent_stage *)sink->stage)->max;
}

static rill_status begin(rill_sink *sink) {
    concurrent_sink *const c = (concurrent_sink *)sink;
    const rill_stage *const stage = sink->stage;
    rill_arena *const arena = &sink->worker->arena;
    const size_t room = max_of(sink) - 1 + sink->capacity;
    c->in = rill_arena_alloc(arena, room, stage->input.size, stage->input.align);
    c->out = rill_arena_alloc(arena, room, stage->output.size, stage->output.align);
    if (c->in && c->out) c->run = rill_arena_alloc(arena, 1, sizeof *c->run, _Alignof(rill_run));
    if (!c->run) return RILL_ERR_NO_MEMORY;
    rill_run_begin(c->run, &(rill_settings){.parallel = true, .threads = max_of(sink)});
    return RILL_OK;
}

static rill_status map_one(void *context, uint32_t worker, uint64_t index) {
    const concurrent_sink *const c = context;
    const rill_kernel *const k = &c->base.stage->kernel;
    (void)worker;
    return RILL_CALL(rill_mapper_fn, k, c->in + index * k->input.size, 1,
                     c->out + index * k->output.size);
}

static rill_status map_waiting(rill_sink *sink) {
    concurrent_sink *const c = (concurrent_sink *)sink;
    c->rest = (rill_batch){.data = c->out, .count = c->waiting};
    c->waiting = 0;
    sink->more = c->rest.count != 0;
    return rill_parallel_for(c->run, c->rest.count, map_one, c);
}

static rill_status accept(rill_sink *sink, rill_batch *batch) {
    concurrent_sink *const c = (concurrent_sink *)sink;
    const size_t size = sink->stage->input.size;
    memcpy(c->in + c->waiting * size, batch->data, batch->count * size);
    c->waiting += batch->count;
    batch->count = 0;
    return c->waiting < max_of(sink) ? RILL_OK : map_waiting(sink);
}

static rill_status resume(rill_sink *sink, rill_batch *batch) {
    concurrent_sink *const c = (concurrent_sink *)sink;
    *batch = rill_batch_take(&c->rest, sink->capacity, sink->stage->output.size);
    sink->more = c->rest.count != 0;
    return RILL_OK;
}

static void close_sink(rill_sink *sink) {
    rill_run *const run = ((concurrent_sink *)sink)->run;
    if (run) rill_run_finish(run);
}

static const rill_stage_ops ops = {.name = "map_concurrent",
                                   .traits = RILL_STAGE_STATEFUL | RILL_STAGE_RENUMBERS |
                                             RILL_STAGE_ONE_TO_ONE,
                                   .clears = RILL_FLAGS_VALUES | RILL_FLAG_SUBSIZED,
                                   .sink_size = sizeof(concurrent_sink),
                                   .begin = begin,
                                   .accept = accept,
                                   .resume = resume,
                                   .end = map_waiting,
                                   .close = close_sink};

typedef struct concurrent {
    rill_gatherer base;
    rill_kernel mapper;
    uint32_t max;
} concurrent;

static void attach(const rill_gatherer *link, rill_stream *s) {
    const concurrent *const c = (const concurrent *)link;
    concurrent_stage *const stage = rill_append_adopted(s, &ops, sizeof *stage, &c->mapper);
    if (stage) stage->max = c->max;
}

rill_gatherer *rill_map_concurrent(int max, const rill_mapper *f, const void *ctx) {
    concurrent c = {.base.attach = attach, .max = (uint32_t)max};
    const rill_status status =
        max >= 1 && max <= RILL_MAX_THREADS
            ? rill_kernel_adopt(&c.mapper, f, ctx, RILL_TAKES_AND_MAKES)
            : rill_fail(max < 1 ? RILL_ERR_ARGUMENT : RILL_ERR_LIMIT,
                        "it runs 1 to %d calls at once, not %d", RILL_MAX_THREADS, max);
    return status ? rill_gatherer_failed(ops.name, status)
                  : rill_gatherer_new(&c.base, sizeof c, NULL, 0);
}
