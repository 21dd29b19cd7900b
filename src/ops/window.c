/* Fixed and sliding windows, which differ only in how far apart they start. */
#include "ops/gatherer.h"

#include <string.h>

typedef struct window_stage {
    rill_stage base;
    size_t length;
    size_t step;
    size_t offset; /* of the items in a window */
} window_stage;

typedef struct window_sink {
    rill_sink base;
    char *out;  /* each element completes at most one window, so a batch's room is enough */
    char *held; /* the elements from the next window's start on */
    size_t held_count;
    size_t covered; /* how many of those have been in a window */
} window_sink;

static rill_status begin(rill_sink *sink) {
    window_sink *const w = (window_sink *)sink;
    const window_stage *const stage = (const window_stage *)sink->stage;
    w->out = rill_sink_buffer(sink, stage->base.output);
    w->held = rill_arena_alloc(&sink->worker->arena, stage->length - 1 + sink->capacity,
                               stage->base.input.size, 1);
    if (!w->out || !w->held) return RILL_ERR_NO_MEMORY;
    memset(w->out, 0, sink->capacity * stage->base.output.size);
    return RILL_OK;
}

static void fill(const window_stage *stage, char *window, const char *items, uint64_t count) {
    memcpy(window, &count, sizeof count);
    memcpy(window + stage->offset, items, count * stage->base.input.size);
}

static rill_status accept(rill_sink *sink, rill_batch *batch) {
    window_sink *const w = (window_sink *)sink;
    const window_stage *const stage = (const window_stage *)sink->stage;
    const size_t size = stage->base.input.size;
    memcpy(w->held + w->held_count * size, batch->data, batch->count * size);
    w->held_count += batch->count;
    *batch = (rill_batch){.data = w->out};
    const char *from = w->held;
    for (; w->held_count >= stage->length; w->held_count -= stage->step) {
        fill(stage, w->out + batch->count++ * stage->base.output.size, from, stage->length);
        from += stage->step * size;
    }
    if (!batch->count) return RILL_OK;
    memmove(w->held, from, w->held_count * size);
    w->covered = stage->length - stage->step;
    return RILL_OK;
}

static rill_status end(rill_sink *sink) {
    const window_sink *const w = (window_sink *)sink;
    sink->more = w->held_count > w->covered;
    return RILL_OK;
}

static rill_status resume(rill_sink *sink, rill_batch *batch) {
    const window_sink *const w = (window_sink *)sink;
    memset(w->out, 0, sink->stage->output.size);
    fill((const window_stage *)sink->stage, w->out, w->held, w->held_count);
    *batch = (rill_batch){.data = w->out, .count = 1};
    return RILL_OK;
}

#define WINDOW_OPS(title)                                                                \
    {                                                                                    \
        .name = (title), .traits = RILL_STAGE_STATEFUL | RILL_STAGE_RENUMBERS,           \
        .clears = RILL_FLAGS_VALUES | RILL_FLAGS_SIZE, .sink_size = sizeof(window_sink), \
        .begin = begin, .accept = accept, .resume = resume, .end = end                   \
    }

static const rill_stage_ops fixed_ops = WINDOW_OPS("window_fixed");
static const rill_stage_ops sliding_ops = WINDOW_OPS("window_sliding");

typedef struct windowing {
    rill_gatherer base;
    const rill_stage_ops *ops;
    size_t length;
    size_t step;
} windowing;

static void attach(const rill_gatherer *link, rill_stream *s) {
    const windowing *const w = (const windowing *)link;
    window_stage *const stage = rill_append(s, w->ops, sizeof *stage);
    if (!stage) return;
    const rill_type item = stage->base.input;
    const uint32_t align = (uint32_t)rill_most(item.align, _Alignof(uint64_t));
    stage->length = w->length;
    stage->step = w->step;
    stage->offset = rill_round_up(sizeof(uint64_t), item.align);
    if (w->length > (RILL_MAX_RECORD_SIZE - stage->offset) / item.size) {
        const rill_status status =
            rill_fail(RILL_ERR_LIMIT, "a window of %zu elements is past the limit of %zu bytes",
                      w->length, RILL_MAX_RECORD_SIZE);
        (void)rill_stream_mark(s, rill_stage_failed(&stage->base, status));
        return;
    }
    const size_t size = rill_round_up(stage->offset + w->length * item.size, align);
    rill_last_stage_makes(s, (rill_type){RILL_RECORD, align, size},
                          rill_members_of_window(item, rill_pipeline_of(s)->members));
}

static rill_gatherer *make(const rill_stage_ops *ops, size_t length, size_t step) {
    if (!length)
        return rill_gatherer_failed(
            ops->name, rill_fail(RILL_ERR_ARGUMENT, "a window takes 1 or more elements, not 0"));
    const windowing w = {{.attach = attach}, ops, length, step};
    return rill_gatherer_new(&w.base, sizeof w, NULL, 0);
}

rill_gatherer *rill_window_fixed(size_t n) {
    return make(&fixed_ops, n, n);
}

rill_gatherer *rill_window_sliding(size_t n) {
    return make(&sliding_ops, n, 1);
}
