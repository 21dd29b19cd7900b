#include "kernels/small_sum.h"

#include "base/memory.h"

#include <math.h>

enum {
    BIAS = 4096,
    HIGHEST_UNIT = 2000, /* that rill_wide takes */
    WIDEST = 126,        /* bits of each of two numbers whose sum must fit */
    /* A window is placed with this many bits up to the top of its total, which leaves about as much
     * room for smaller terms as for a larger total. */
    USUAL = 92,
    MOST_MOVES = 32, /* after which an outlier is taken to be pinning the window */
    AHEAD_EVERY = 4  /* terms for each line prefetched */
};

/* value * 2^exponent */
typedef struct term {
    rill_int128 value;
    int32_t exponent;
} term;

static term window_of(const rill_small_sum *s) {
    return (term){s->window, (int32_t)s->scale - BIAS};
}

/* The exponents of the lowest bit of a term that is not 0, and of the bit above its highest. */
static int32_t bottom(term t) {
    const uint64_t low = (uint64_t)t.value;
    return t.exponent +
           (low ? __builtin_ctzll(low) : 64 + __builtin_ctzll((uint64_t)(t.value >> 64)));
}

static int32_t top(term t) {
    const rill_uint128 size = t.value < 0 ? -(rill_uint128)t.value : (rill_uint128)t.value;
    const uint64_t high = (uint64_t)(size >> 64);
    return t.exponent + 1 +
           (int32_t)(high ? 64 + rill_floor_log2(high) : rill_floor_log2((uint64_t)size));
}

static int32_t lesser(int32_t a, int32_t b) {
    return a < b ? a : b;
}

static int32_t greater(int32_t a, int32_t b) {
    return a > b ? a : b;
}

static rill_int128 in_units(term t, int32_t unit) {
    if (!t.value) return 0;
    if (t.exponent < unit) return t.value >> (unit - t.exponent);
    return (rill_int128)((rill_uint128)t.value << (t.exponent - unit));
}

static bool can_spill(rill_small_sum *s) {
    if (!s->spilled) s->spilled = rill_calloc(1, sizeof *s->spilled);
    return s->spilled != NULL;
}

/* Adds any term, by moving the window, or else by emptying it first. */
static __attribute__((noinline)) rill_status add_moving(rill_small_sum *s, term t) {
    if (!t.value) return RILL_OK;
    term held = window_of(s);
    int32_t low = held.value ? lesser(bottom(t), bottom(held)) : bottom(t);
    int32_t high = held.value ? greater(top(t), top(held)) : top(t);
    if (held.value && (high - low > WIDEST || ++s->moves > MOST_MOVES)) {
        if (!can_spill(s)) return RILL_ERR_NO_MEMORY;
        rill_wide_add_scaled(s->spilled, held.value, held.exponent);
        held.value = 0;
        s->moves = 0;
        low = bottom(t);
        high = top(t);
    }
    const int32_t unit = greater(lesser(lesser(low, high - USUAL), HIGHEST_UNIT), RILL_WIDE_LOWEST);
    s->window = in_units(held, unit) + in_units(t, unit);
    s->scale = (uint32_t)(unit + BIAS);
    return RILL_OK;
}

static inline bool add_in_place(rill_small_sum *s, int64_t mantissa, int32_t exponent) {
    const uint32_t shift = (uint32_t)(exponent + BIAS) - s->scale;
    rill_int128 total;
    if (__builtin_expect(shift > 62, 0)) return false;
    const int64_t power = (int64_t)1 << shift;
    if (__builtin_add_overflow(s->window, (rill_int128)mantissa * power, &total)) return false;
    s->window = total;
    return true;
}

static inline rill_status add(rill_small_sum *s, int64_t mantissa, int32_t exponent) {
    return add_in_place(s, mantissa, exponent) ? RILL_OK
                                               : add_moving(s, (term){mantissa, exponent});
}

/* 2^63 terms of 64 bits cannot overflow a window, so for integers it stays put. */
static inline void add_integer(rill_small_sum *s, rill_int128 value, int32_t exponent) {
    s->window += value;
    s->scale = (uint32_t)(exponent + BIAS);
}

static inline rill_small_sum *target(rill_small_targets to, size_t i) {
    return (rill_small_sum *)((char *)to.first + to.ids[i] * to.stride);
}

#define FRACTION ((int64_t)0xfffffffffffff)

/* The bits of a float of either kind, as a double. */
static inline int64_t bits_at(const void *in, rill_kind kind, size_t i) {
    const double x = kind == RILL_F32 ? ((const float *)in)[i] : ((const double *)in)[i];
    int64_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

static inline int32_t biased_exponent(int64_t bits) {
    return (int32_t)(bits >> 52 & 0x7ff);
}

static inline int64_t with_sign(int64_t magnitude, int64_t bits) {
    return (magnitude ^ bits >> 63) - (bits >> 63);
}

/* Zeros, subnormals, infinities and NaNs. */
static __attribute__((noinline)) rill_status add_unusual(rill_small_sum *s, int64_t bits) {
    if (!biased_exponent(bits))
        return bits & FRACTION ? add(s, with_sign(bits & FRACTION, bits), -1074) : RILL_OK;
    const uint16_t infinity = bits < 0 ? RILL_WIDE_MINUS_INF : RILL_WIDE_PLUS_INF;
    s->special = (uint16_t)(s->special | (bits & FRACTION ? RILL_WIDE_NAN : infinity));
    return RILL_OK;
}

static inline __attribute__((always_inline)) rill_status add_float(rill_small_sum *s,
                                                                   int64_t bits) {
    const int32_t biased = biased_exponent(bits);
    if (__builtin_expect((uint32_t)biased - 1 >= 0x7fe, 0)) return add_unusual(s, bits);
    return add(s, with_sign((bits & FRACTION) | (FRACTION + 1), bits), biased - 1075);
}

static inline __attribute__((always_inline)) rill_status
scatter_floats(rill_small_targets to, const void *in, rill_kind kind, size_t n, rill_ahead *ahead) {
    const rill_ahead share = rill_ahead_share(ahead, 1);
    uintptr_t line = share.arrays ? share.at[0] : 0;
    const uintptr_t end = share.arrays ? line + share.bytes[0] : 0;
    rill_status status = RILL_OK;
    size_t i = 0;
    for (; i + AHEAD_EVERY <= n; i += AHEAD_EVERY, line += RILL_CACHE_LINE) {
        if (line < end) __builtin_prefetch((const void *)line, 0, 2);
#pragma GCC unroll 4
        for (size_t j = 0; j < AHEAD_EVERY; j++)
            if ((status = add_float(target(to, i + j), bits_at(in, kind, i + j)))) return status;
    }
    for (; i < n && !status; i++) status = add_float(target(to, i), bits_at(in, kind, i));
    return status;
}

rill_status rill_small_scatter(rill_small_targets to, const void *in, rill_kind kind, size_t n,
                               rill_ahead *ahead) {
    if (kind == RILL_F64) return scatter_floats(to, in, RILL_F64, n, ahead);
    if (kind == RILL_F32) return scatter_floats(to, in, RILL_F32, n, ahead);
    for (size_t i = 0; i < n; i++) add_integer(target(to, i), rill_integer_at(in, kind, i), 0);
    return RILL_OK;
}

static rill_status add_float_square(rill_small_sum pair[2], int64_t bits) {
    const int32_t biased = biased_exponent(bits);
    if (biased == 0x7ff) return RILL_OK;
    const int64_t mantissa = (bits & FRACTION) | (biased ? FRACTION + 1 : 0);
    const rill_int128 square = (rill_int128)mantissa * mantissa;
    const int32_t exponent = 2 * (greater(biased, 1) - 1075);
    const rill_status status = add(&pair[0], (int64_t)(square >> 53), exponent + 53);
    return status ? status : add(&pair[1], (int64_t)(square & (2 * FRACTION + 1)), exponent);
}

rill_status rill_small_scatter_squares(rill_small_targets to, const void *in, rill_kind kind,
                                       size_t n) {
    rill_status status = RILL_OK;
    for (size_t i = 0; i < n && !status; i++) {
        rill_small_sum *const pair = target(to, i);
        if (rill_is_float(kind)) {
            status = add_float_square(pair, bits_at(in, kind, i));
            continue;
        }
        const rill_uint128 x = (rill_uint128)rill_integer_at(in, kind, i);
        add_integer(&pair[0], (uint64_t)(x * x >> 64), 64);
        add_integer(&pair[1], (uint64_t)(x * x), 0);
    }
    return status;
}

rill_status rill_small_merge(rill_small_sum *s, const rill_small_sum *other) {
    rill_int128 total;
    s->special |= other->special;
    if (other->spilled) {
        if (!can_spill(s)) return RILL_ERR_NO_MEMORY;
        rill_wide_merge(s->spilled, other->spilled);
    }
    if (!s->window) s->scale = other->scale;
    if (s->scale != other->scale || __builtin_add_overflow(s->window, other->window, &total))
        return add_moving(s, window_of(other));
    s->window = total;
    return RILL_OK;
}

void rill_small_widen(const rill_small_sum *s, rill_wide *w) {
    w->special |= s->special;
    if (s->spilled) rill_wide_merge(w, s->spilled);
    rill_wide_add_scaled(w, s->window, window_of(s).exponent);
}

/* Only the conversion rounds: a total that is subnormal has too few bits to lose any. */
double rill_small_round(const rill_small_sum *s) {
    if (!s->spilled && !s->special) return ldexp((double)s->window, window_of(s).exponent);
    rill_wide w = {0};
    rill_small_widen(s, &w);
    return rill_wide_round(&w);
}

void rill_small_free(rill_small_sum *s) {
    free(s->spilled);
}
