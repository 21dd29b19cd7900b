/* keep_finite, keep_range and drop_fill. Each turns its bounds, exactly and once, into an interval
 * of the stream's keys (kernels/key.h), so that no element is ever converted. */
#include "base/fpenv.h"
#include "kernels/key.h"
#include "ops/select.h"

#include <float.h>
#include <math.h>

typedef struct keep_stage {
    rill_selecting_stage base;
    bool keeps_none;
    int64_t first;
    uint64_t span;
} keep_stage;

/* A number as the caller gave it. */
typedef struct number {
    bool whole;
    rill_int128 integer; /* if whole */
    double real;         /* otherwise */
} number;

/* Keys from `low` to `high`, which may lie beyond those of the type. Empty if low > high. */
typedef struct interval {
    rill_int128 low;
    rill_int128 high;
} interval;

static rill_status accept(rill_sink *sink, rill_batch *batch) {
    const keep_stage *const stage = (const keep_stage *)sink->stage;
    const rill_selection *const s = &((rill_selecting_sink *)sink)->selection;
    if (stage->keeps_none)
        memset(s->mask, 0, batch->count);
    else if (s->kernels->mask_keys(batch->data, sink->stage->input.kind, batch->count, stage->first,
                                   stage->span, s->mask, s->ahead))
        return RILL_OK;
    rill_selecting_apply(sink, batch);
    return RILL_OK;
}

static const rill_stage_ops finite_ops =
    RILL_SELECTING_OPS("keep_finite", RILL_STAGE_TAKES_MASKS, accept);
static const rill_stage_ops range_ops =
    RILL_SELECTING_OPS("keep_range", RILL_STAGE_TAKES_MASKS, accept);
static const rill_stage_ops fill_ops =
    RILL_SELECTING_OPS("drop_fill", RILL_STAGE_TAKES_MASKS, accept);

static number real(double x) {
    return (number){.real = x};
}

static number whole(rill_int128 n) {
    return (number){.whole = true, .integer = n};
}

/* Half the number of the kind's keys, which lie either side of 0. */
static rill_int128 half_of_keys(rill_kind kind) {
    return (rill_int128)1 << (8 * rill_number_size(kind) - 1);
}

static rill_int128 integer_key(number x, rill_kind kind, bool up) {
    if (!x.whole) {
        const double clamped = fmax(-0x1p65, fmin(x.real, 0x1p65));
        x.integer = (rill_int128)(up ? ceil(clamped) : floor(clamped));
    }
    return rill_is_signed(kind) ? x.integer : x.integer - half_of_keys(kind);
}

/* The value of the float kind that is nearest to x. */
static double nearest(number x, rill_kind kind) {
    if (kind == RILL_F32) return (double)(x.whole ? (float)x.integer : (float)x.real);
    return x.whole ? (double)x.integer : x.real;
}

static rill_int128 float_key(number x, rill_kind kind, bool up) {
    const double near = nearest(x, kind);
    const bool below = x.whole ? (rill_int128)near < x.integer : near < x.real;
    const bool above = x.whole ? (rill_int128)near > x.integer : near > x.real;
    if (near == 0 && up) return below ? 1 : -1; /* the keys of the zeros are -1 and 0 */
    if (near == 0) return above ? -2 : 0;
    const float narrow = (float)near;
    const rill_int128 key = rill_key_at(kind == RILL_F32 ? (const void *)&narrow : &near, kind, 0);
    return up ? key + below : key - above;
}

/* The keys of the kind's values from `low` to `high`, neither of which is NaN. */
static interval keys_between(number low, number high, rill_kind kind) {
    if (rill_is_float(kind))
        return (interval){float_key(low, kind, true), float_key(high, kind, false)};
    const rill_int128 half = half_of_keys(kind);
    const interval keys = {integer_key(low, kind, true), integer_key(high, kind, false)};
    return (interval){keys.low < -half ? -half : keys.low, keys.high < half ? keys.high : half - 1};
}

/* The keys that are not those of `fill`, running on from it and round to it again. */
static interval keys_besides(number fill, rill_kind kind) {
    const rill_int128 half = half_of_keys(kind);
    const interval all = {-half, half - 1};
    if (!fill.whole && isnan(fill.real))
        return rill_is_float(kind) ? keys_between(real(-HUGE_VAL), real(HUGE_VAL), kind) : all;
    if (rill_is_float(kind) && isfinite(nearest(fill, kind))) fill = real(nearest(fill, kind));
    const interval own = keys_between(fill, fill, kind);
    return own.low > own.high ? all : (interval){own.high + 1, own.low - 1 + 2 * half};
}

/* The kind of a stream of numbers. Any other stream has now failed, and gives RILL_RECORD. */
static rill_kind numeric_kind(rill_stream *s, const rill_stage_ops *ops) {
    const rill_pipeline *const p = rill_pipeline_of(s);
    const rill_status status = p ? rill_type_expect_numeric(ops->name, p->type) : RILL_OK;
    if (status) (void)rill_stream_mark(s, status);
    return rill_stream_type(s).kind;
}

static rill_stream *keep(rill_stream *s, const rill_stage_ops *ops, interval keys) {
    const rill_pipeline *const p = rill_pipeline_of(s);
    const rill_kind kind = p->type.kind;
    if (rill_is_integer(kind) && keys.high - keys.low == 2 * half_of_keys(kind) - 1) {
        rill_selecting_omit(p);
        return s;
    }
    keep_stage *const stage = rill_append(s, ops, sizeof *stage);
    if (!stage) return s;
    stage->keeps_none = keys.low > keys.high;
    stage->first = (int64_t)keys.low;
    stage->span = (uint64_t)(keys.high - keys.low);
    return s;
}

/* Bounds are worked out under the default rounding, with subnormals, whatever the caller has set.
 */
static rill_stream *keep_range(rill_stream *s, const rill_stage_ops *ops, number low, number high) {
    const rill_kind kind = numeric_kind(s, ops);
    if (kind == RILL_RECORD) return s;
    if (isnan(low.real) || isnan(high.real))
        return rill_stream_mark(s, rill_fail(RILL_ERR_ARGUMENT, "%s: a bound is NaN", ops->name));
    rill_fpenv saved;
    rill_fpenv_enter(&saved);
    (void)keep(s, ops, keys_between(low, high, kind));
    rill_fpenv_leave(&saved);
    return s;
}

static rill_stream *drop_fill(rill_stream *s, number fill) {
    const rill_kind kind = numeric_kind(s, &fill_ops);
    if (kind == RILL_RECORD) return s;
    rill_fpenv saved;
    rill_fpenv_enter(&saved);
    (void)keep(s, &fill_ops, keys_besides(fill, kind));
    rill_fpenv_leave(&saved);
    return s;
}

rill_stream *rill_keep_finite(rill_stream *s) {
    return keep_range(s, &finite_ops, real(-DBL_MAX), real(DBL_MAX));
}

rill_stream *rill_keep_range(rill_stream *s, double low, double high) {
    return keep_range(s, &range_ops, real(low), real(high));
}

rill_stream *rill_keep_range_i64(rill_stream *s, int64_t low, int64_t high) {
    return keep_range(s, &range_ops, whole(low), whole(high));
}

rill_stream *rill_keep_range_u64(rill_stream *s, uint64_t low, uint64_t high) {
    return keep_range(s, &range_ops, whole(low), whole(high));
}

rill_stream *rill_drop_fill(rill_stream *s, double fill) {
    return drop_fill(s, real(fill));
}

rill_stream *rill_drop_fill_i64(rill_stream *s, int64_t fill) {
    return drop_fill(s, whole(fill));
}

rill_stream *rill_drop_fill_u64(rill_stream *s, uint64_t fill) {
    return drop_fill(s, whole(fill));
}
