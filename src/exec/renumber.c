#include "exec/renumber.h"

typedef struct renumber_sink {
    rill_sink base;
    uint64_t count;
} renumber_sink;

static rill_status accept(rill_sink *sink, rill_batch *batch) {
    renumber_sink *const r = (renumber_sink *)sink;
    batch->position = r->count;
    batch->offsets = NULL;
    r->count += batch->count;
    return RILL_OK;
}

static const rill_stage_ops ops = {.name = "renumber",
                                   .traits = RILL_STAGE_ONE_TO_ONE | RILL_STAGE_STATEFUL |
                                             RILL_STAGE_RENUMBERS,
                                   .sink_size = sizeof(renumber_sink),
                                   .accept = accept};

rill_stage *rill_renumbering(rill_arena *arena, const rill_stage *after) {
    rill_stage *const stage = rill_arena_alloc(arena, 1, sizeof *stage, _Alignof(rill_stage));
    if (!stage) return NULL;
    *stage = (rill_stage){.ops = &ops,
                          .number = after->number,
                          .traits = ops.traits,
                          .input = after->output,
                          .output = after->output,
                          .demand = after->demand};
    return stage;
}
