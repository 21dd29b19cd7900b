#include "base/clock.h"
#include "ops/dropping.h"
#include "pipeline/output.h"

/* Under a mask a body is quickest where it vectorises and costs little, which nothing but a clock
 * can tell. So once in a round of masked batches each way is timed on one. */
enum { ROUND = 256, TIMED_COMPRESSED = 4, TIMED_MASKED = 5 };

_Static_assert(RILL_AHEAD_PIECE / 2 % RILL_MASK_GROUP_ == 0, "pieces are whole groups");

typedef struct map_sink {
    rill_sink base;
    rill_output out;
    /* For batches with a mask. */
    rill_dropper dropper; /* zeroed until one is compressed */
    uint64_t batches;
    uint64_t compressed_cost; /* picoseconds an element */
    uint64_t masked_cost;
} map_sink;

static rill_status begin(rill_sink *sink) {
    map_sink *const m = (map_sink *)sink;
    const rill_stage *const stage = sink->stage;
    return rill_output_open(&m->out, &stage->kernel, stage->demand, sink->worker, sink->capacity);
}

/* `mask` is null, or else the batch is whole groups. */
static rill_status run_loop(const map_sink *m, const char *in, size_t count, const uint8_t *mask,
                            rill_ahead *ahead) {
    const rill_kernel *const k = &m->base.stage->kernel;
    rill_status status = RILL_OK;
    for (size_t at = 0, n; at < count && !status; at += n) {
        n = rill_ahead_piece(ahead, count - at);
        const void *const from = in + at * k->input.size;
        void *const to = m->out.data + at * m->out.step;
        status = mask ? k->masked(k->context, from, n / RILL_MASK_GROUP_, mask + at, to)
                      : ((rill_mapper_fn *)m->out.loop)(k->context, from, n, to);
    }
    return rill_mended(status);
}

static rill_status map_all(map_sink *m, rill_batch *batch, rill_ahead *ahead) {
    const void *const in = batch->data;
    rill_output_give(&m->out, m->base.worker, batch);
    return run_loop(m, in, batch->count, NULL, ahead);
}

static rill_status map_compressed(map_sink *m, rill_batch *batch, rill_ahead *ahead) {
    const rill_stage *const stage = m->base.stage;
    rill_dropper *const s = &m->dropper;
    if (!s->kept && rill_dropper_open(s, m->base.worker, stage->input, m->base.capacity,
                                      stage->demand.positions)) {
        s->kept = NULL;
        return RILL_ERR_NO_MEMORY;
    }
    s->mask = (uint8_t *)m->base.worker->form.mask;
    s->ahead = ahead;
    rill_dropper_apply(s, batch);
    return map_all(m, batch, ahead);
}

static rill_status map_masked(map_sink *m, rill_batch *batch, rill_ahead *ahead) {
    rill_form *const form = &m->base.worker->form;
    const void *const in = batch->data;
    batch->data = m->out.data;
    form->zeroed = true;
    return run_loop(m, in, batch->count, form->mask, ahead);
}

static rill_status map_timed(map_sink *m, rill_batch *batch, bool masked) {
    rill_ahead nothing = {0};
    const uint64_t count = batch->count;
    const uint64_t start = rill_now();
    const rill_status status =
        masked ? map_masked(m, batch, &nothing) : map_compressed(m, batch, &nothing);
    *(masked ? &m->masked_cost : &m->compressed_cost) = 1000 * (rill_now() - start) / count;
    return status;
}

/* Until both ways have been timed, a mask is kept where few branches could be mispredicted. */
static bool keeps_mask(const map_sink *m, const rill_batch *batch) {
    if (m->batches > TIMED_MASKED) return m->masked_cost <= m->compressed_cost;
    return m->base.worker->form.dropped <= batch->count / 8;
}

static rill_status accept(rill_sink *sink, rill_batch *batch) {
    map_sink *const m = (map_sink *)sink;
    rill_ahead *const ahead = &sink->worker->ahead;
    if (!sink->worker->form.mask) return map_all(m, batch, ahead);
    if (batch->count % RILL_MASK_GROUP_ == 0) {
        const uint64_t turn = m->batches++ % ROUND;
        if (turn == TIMED_COMPRESSED || turn == TIMED_MASKED)
            return map_timed(m, batch, turn == TIMED_MASKED);
        if (keeps_mask(m, batch)) return map_masked(m, batch, ahead);
    }
    return map_compressed(m, batch, ahead);
}

static const rill_stage_ops ops = {.name = "map",
                                   .traits = RILL_STAGE_PURE_MAP,
                                   .clears = RILL_FLAGS_VALUES,
                                   .sink_size = sizeof(map_sink),
                                   .begin = begin,
                                   .accept = accept};

rill_stream *rill_map(rill_stream *s, const rill_mapper *f, const void *ctx) {
    rill_stage *const stage =
        rill_append_kernel(s, &ops, sizeof(rill_stage), f, ctx, RILL_TAKES_AND_MAKES);
    if (stage && stage->kernel.masked) stage->traits |= RILL_STAGE_TAKES_MASKS;
    return s;
}
