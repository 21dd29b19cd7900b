#include "kernels/small_sum.h"

#include <math.h>

enum {
    HIGHEST_UNIT = 2000, /* that rill_wide takes */
    WIDEST = 126,        /* bits of each of two numbers whose sum must fit */
    /* A window is placed with this many bits up to the top of its total, which leaves about as much
     * room for smaller terms as for a larger total. */
    USUAL = 92,
    PINNED_MOVES = 32, /* after which an outlier is taken to be pinning the window */
    MOST_MOVES = 128,
};

/* value * 2^exponent */
typedef struct term {
    rill_int128 value;
    int32_t exponent;
} term;

static term window_of(const rill_small_sum *s) {
    return (term){s->window, (int32_t)s->scale - RILL_SMALL_BIAS};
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

/* Terms that are far apart would move a window again and again, so it is given up. */
static rill_status give_up_window(rill_small_sum *s, term t) {
    const term held = window_of(s);
    s->window = 0;
    s->scale = s->moves = 0;
    const rill_status status = rill_levels_add(&s->spilled, held.value, held.exponent);
    return status ? status : rill_levels_add(&s->spilled, t.value, t.exponent);
}

/* Adds any term, by moving the window if it can. */
static rill_status add_moving(rill_small_sum *s, term t) {
    if (!t.value) return RILL_OK;
    if (rill_small_has_given_up(s)) return rill_levels_add(&s->spilled, t.value, t.exponent);
    term held = window_of(s);
    int32_t low = held.value ? lesser(bottom(t), bottom(held)) : bottom(t);
    int32_t high = held.value ? greater(top(t), top(held)) : top(t);
    if (held.value && (high - low > WIDEST || ++s->moves > MOST_MOVES)) return give_up_window(s, t);
    if (held.value && s->moves % PINNED_MOVES == 0) {
        const rill_status status = rill_levels_add(&s->spilled, held.value, held.exponent);
        if (status) return status;
        held.value = 0;
        low = bottom(t);
        high = top(t);
    }
    const int32_t unit = greater(lesser(lesser(low, high - USUAL), HIGHEST_UNIT), RILL_WIDE_LOWEST);
    s->window = in_units(held, unit) + in_units(t, unit);
    s->scale = (uint32_t)(unit + RILL_SMALL_BIAS);
    return RILL_OK;
}

rill_status rill_small_add(rill_small_sum *s, int64_t mantissa, int32_t exponent) {
    return add_moving(s, (term){mantissa, exponent});
}

bool rill_small_rescale(rill_small_sum *s, uint32_t scale) {
    const term held = window_of(s);
    const int32_t unit = (int32_t)scale - RILL_SMALL_BIAS;
    if (held.value && (bottom(held) < unit || top(held) - unit > WIDEST)) return false;
    s->window = in_units(held, unit);
    s->scale = scale;
    return true;
}

rill_status rill_small_merge(rill_small_sum *s, const rill_small_sum *other) {
    rill_int128 total;
    s->special |= other->special;
    const rill_status status = rill_levels_merge(&s->spilled, other->spilled);
    if (status) return status;
    if (!s->window) s->scale = other->scale;
    if (s->scale != other->scale || __builtin_add_overflow(s->window, other->window, &total))
        return add_moving(s, window_of(other));
    s->window = total;
    return RILL_OK;
}

rill_status rill_small_add_limbs(rill_small_sum *s, const int64_t *limbs, uint32_t n,
                                 int32_t exponent) {
    /* The window takes only what a sum of doubles can be, which is all that it can round. */
    const bool fits = exponent >= -1056 && exponent + (int32_t)n * RILL_WIDE_DIGIT <= 1088;
    rill_status status = RILL_OK;
    for (uint32_t i = 0; fits && i < n && !status; i++)
        status = add_moving(s, (term){limbs[i], exponent + (int32_t)i * RILL_WIDE_DIGIT});
    if (fits || !n) return status;
    rill_wide *const wide = rill_levels_wide(&s->spilled);
    if (!wide) return RILL_ERR_NO_MEMORY;
    rill_wide_add_limbs(wide, limbs, n, exponent);
    return RILL_OK;
}

void rill_small_widen(const rill_small_sum *s, rill_wide *w) {
    w->special |= s->special;
    rill_levels_widen(s->spilled, w);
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
    if (s->spilled) rill_levels_free(s->spilled);
}
