/* keep_finite, keep_range and drop_fill: each keeps one range of keys. */
#include "base/fpenv.h"
#include "base/type.h"
#include "kernels/key_range.h"
#include "ops/dropping.h"

#include <float.h>
#include <math.h>

typedef struct keep_stage {
    rill_dropping_stage base;
    rill_key_range keys;
} keep_stage;

static rill_status accept(rill_sink *sink, rill_batch *batch) {
    const keep_stage *const stage = (const keep_stage *)sink->stage;
    const rill_dropper *const s = &((rill_dropping_sink *)sink)->dropper;
    if (!rill_mask_range(s->kernels, &stage->keys, batch->data, sink->stage->input.kind,
                         batch->count, s->mask, s->ahead))
        rill_dropping_apply(sink, batch);
    return RILL_OK;
}

static const rill_stage_ops finite_ops =
    RILL_DROPPING_OPS("keep_finite", RILL_STAGE_TAKES_MASKS, accept);
static const rill_stage_ops range_ops =
    RILL_DROPPING_OPS("keep_range", RILL_STAGE_TAKES_MASKS, accept);
static const rill_stage_ops fill_ops =
    RILL_DROPPING_OPS("drop_fill", RILL_STAGE_TAKES_MASKS, accept);

/* The kind of a stream of numbers. Any other stream has now failed, and gives RILL_RECORD. */
static rill_kind numeric_kind(rill_stream *s, const rill_stage_ops *ops) {
    const rill_pipeline *const p = rill_pipeline_of(s);
    const rill_status status = p ? rill_type_expect_numeric(ops->name, p->type) : RILL_OK;
    if (status) (void)rill_stream_mark(s, status);
    return rill_stream_type(s).kind;
}

static void keep(rill_stream *s, const rill_stage_ops *ops, rill_key_range keys) {
    const rill_pipeline *const p = rill_pipeline_of(s);
    if (rill_is_integer(p->type.kind) && keys.all) {
        rill_dropping_omit(p);
        return;
    }
    keep_stage *const stage = rill_append(s, ops, sizeof *stage);
    if (stage) stage->keys = keys;
}

/* Bounds are worked out under the default rounding, with subnormals, whatever the caller has set.
 */
static rill_stream *keep_range(rill_stream *s, const rill_stage_ops *ops, rill_number low,
                               rill_number high) {
    const rill_kind kind = numeric_kind(s, ops);
    if (kind == RILL_RECORD) return s;
    if (isnan(low.real) || isnan(high.real))
        return rill_stream_mark(s, rill_fail(RILL_ERR_ARGUMENT, "%s: a bound is NaN", ops->name));
    rill_fpenv saved;
    rill_fpenv_enter(&saved);
    keep(s, ops, rill_keys_between(low, high, kind));
    rill_fpenv_leave(&saved);
    return s;
}

static rill_stream *drop_fill(rill_stream *s, rill_number fill) {
    const rill_kind kind = numeric_kind(s, &fill_ops);
    if (kind == RILL_RECORD) return s;
    rill_fpenv saved;
    rill_fpenv_enter(&saved);
    keep(s, &fill_ops, rill_keys_besides(fill, kind));
    rill_fpenv_leave(&saved);
    return s;
}

rill_stream *rill_keep_finite(rill_stream *s) {
    return keep_range(s, &finite_ops, rill_real(-DBL_MAX), rill_real(DBL_MAX));
}

rill_stream *rill_keep_range(rill_stream *s, double low, double high) {
    return keep_range(s, &range_ops, rill_real(low), rill_real(high));
}

rill_stream *rill_keep_range_i64(rill_stream *s, int64_t low, int64_t high) {
    return keep_range(s, &range_ops, rill_whole(low), rill_whole(high));
}

rill_stream *rill_keep_range_u64(rill_stream *s, uint64_t low, uint64_t high) {
    return keep_range(s, &range_ops, rill_whole(low), rill_whole(high));
}

rill_stream *rill_drop_fill(rill_stream *s, double fill) {
    return drop_fill(s, rill_real(fill));
}

rill_stream *rill_drop_fill_i64(rill_stream *s, int64_t fill) {
    return drop_fill(s, rill_whole(fill));
}

rill_stream *rill_drop_fill_u64(rill_stream *s, uint64_t fill) {
    return drop_fill(s, rill_whole(fill));
}
