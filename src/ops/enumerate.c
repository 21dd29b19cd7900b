#include "base/type.h"
#include "kernels/strided_copy.h"
#include "pipeline/pair.h"
#include "pipeline/pipeline.h"

#include <rill/view.h>

#include <string.h>

typedef struct enumerate_sink {
    rill_sink base;
    char *out; /* its padding is zeroed once and never written */
} enumerate_sink;

static rill_status begin(rill_sink *sink) {
    const rill_type pair = sink->stage->output;
    enumerate_sink *const e = (enumerate_sink *)sink;
    e->out = rill_arena_zeroed(&sink->worker->arena, sink->capacity * pair.size, pair.align);
    return e->out ? RILL_OK : RILL_ERR_NO_MEMORY;
}

typedef uint64_t two_words __attribute__((vector_size(16), aligned(8), may_alias));

/* For consecutive positions, and values that fit the pair's second word. */
static inline void number_words(two_words *restrict out, const rill_batch *in, size_t size) {
    const char *restrict const values = in->data;
    const uint64_t first = in->position;
    const size_t n = in->count;
#pragma GCC unroll 4
    for (size_t i = 0; i < n; i++) {
        uint64_t word = 0;
        memcpy(&word, values + i * size, size);
        out[i] = (two_words){first + i, word};
    }
}

static rill_status accept(rill_sink *sink, rill_batch *batch) {
    const rill_type value = sink->stage->input;
    const size_t stride = sink->stage->output.size;
    const rill_batch in = *batch;
    char *const out = ((enumerate_sink *)sink)->out;
    batch->data = out;
    if (!in.offsets && (value.size == 4 || value.size == 8)) {
        if (value.size == 4)
            number_words((void *)out, &in, 4);
        else
            number_words((void *)out, &in, 8);
        return RILL_OK;
    }
    for (size_t i = 0; i < in.count; i++)
        memcpy(out + i * stride, &(uint64_t){rill_batch_position(&in, i)}, sizeof(uint64_t));
    rill_copy_strided(out + rill_pair_offset(RILL_TYPE(uint64_t), value), stride, in.data,
                      (ptrdiff_t)value.size, value.size, in.count);
    return RILL_OK;
}

static const rill_stage_ops ops = {.name = "enumerate",
                                   .traits = RILL_STAGE_PURE_MAP | RILL_STAGE_READS_POSITIONS,
                                   .clears = RILL_FLAGS_VALUES,
                                   .sink_size = sizeof(enumerate_sink),
                                   .begin = begin,
                                   .accept = accept};

rill_stream *rill_enumerate(rill_stream *s) {
    rill_stage *const stage = rill_append(s, &ops, sizeof *stage);
    if (!stage) return s;
    const rill_type pair = rill_pair_type(RILL_TYPE(uint64_t), stage->input);
    const rill_status status = rill_type_check(pair);
    if (status) return rill_stream_mark(s, rill_stage_failed(stage, status));
    const rill_members members = rill_members_of_pair(RILL_TYPE(uint64_t), (rill_members){0},
                                                      stage->input, rill_pipeline_of(s)->members);
    rill_last_stage_makes(s, pair, members);
    return s;
}
