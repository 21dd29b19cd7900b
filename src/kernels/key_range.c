#include "kernels/key_range.h"

#include "kernels/key.h"

#include <math.h>

/* Keys from `low` to `high`, which may lie beyond those of the type. Empty if low > high. */
typedef struct interval {
    rill_int128 low;
    rill_int128 high;
} interval;

/* Half the number of the kind's keys, which lie either side of 0. */
static rill_int128 half_of_keys(rill_kind kind) {
    return (rill_int128)1 << (8 * rill_number_size(kind) - 1);
}

static rill_int128 integer_key(rill_number x, rill_kind kind, bool up) {
    if (!x.whole) {
        const double clamped = fmax(-0x1p65, fmin(x.real, 0x1p65));
        x.integer = (rill_int128)(up ? ceil(clamped) : floor(clamped));
    }
    return rill_is_signed(kind) ? x.integer : x.integer - half_of_keys(kind);
}

/* The value of the float kind that is nearest to x. */
static double nearest(rill_number x, rill_kind kind) {
    if (kind == RILL_F32) return (double)(x.whole ? (float)x.integer : (float)x.real);
    return x.whole ? (double)x.integer : x.real;
}

static rill_int128 float_key(rill_number x, rill_kind kind, bool up) {
    const double near = nearest(x, kind);
    const bool below = x.whole ? (rill_int128)near < x.integer : near < x.real;
    const bool above = x.whole ? (rill_int128)near > x.integer : near > x.real;
    if (near == 0 && up) return below ? 1 : -1; /* the keys of the zeros are -1 and 0 */
    if (near == 0) return above ? -2 : 0;
    const float narrow = (float)near;
    const rill_int128 key =
        kind == RILL_F32 ? rill_key_at(&narrow, RILL_F32, 0) : rill_key_at(&near, RILL_F64, 0);
    return up ? key + below : key - above;
}

/* The keys of the kind's values from `low` to `high`, neither of which is NaN. */
static interval keys_between(rill_number low, rill_number high, rill_kind kind) {
    if (rill_is_float(kind))
        return (interval){float_key(low, kind, true), float_key(high, kind, false)};
    const rill_int128 half = half_of_keys(kind);
    const interval keys = {integer_key(low, kind, true), integer_key(high, kind, false)};
    return (interval){keys.low < -half ? -half : keys.low, keys.high < half ? keys.high : half - 1};
}

/* The keys that are not those of `fill`, running on from it and round to it again. */
static interval keys_besides(rill_number fill, rill_kind kind) {
    const rill_int128 half = half_of_keys(kind);
    const interval all = {-half, half - 1};
    if (!fill.whole && isnan(fill.real))
        return rill_is_float(kind) ? keys_between(rill_real(-HUGE_VAL), rill_real(HUGE_VAL), kind)
                                   : all;
    if (rill_is_float(kind) && isfinite(nearest(fill, kind))) fill = rill_real(nearest(fill, kind));
    const interval own = keys_between(fill, fill, kind);
    return own.low > own.high ? all : (interval){own.high + 1, own.low - 1 + 2 * half};
}

static rill_key_range range_of(interval keys, rill_kind kind) {
    return (rill_key_range){(int64_t)keys.low, (uint64_t)(keys.high - keys.low),
                            keys.low > keys.high,
                            keys.high - keys.low == 2 * half_of_keys(kind) - 1};
}

rill_key_range rill_keys_between(rill_number low, rill_number high, rill_kind kind) {
    return range_of(keys_between(low, high, kind), kind);
}

rill_key_range rill_keys_besides(rill_number fill, rill_kind kind) {
    return range_of(keys_besides(fill, kind), kind);
}
