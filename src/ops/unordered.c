#include "pipeline/pipeline.h"

rill_stream *rill_unordered(rill_stream *s) {
    static const rill_stage_ops ops = {.name = "unordered", .clears = RILL_FLAG_ORDERED};
    rill_stage *const stage = rill_append(s, &ops, sizeof *stage);
    if (stage) stage->needless = true;
    return s;
}
