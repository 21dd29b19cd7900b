#include "kernels/wide.h"

/* Low enough that two accumulators can be merged before carrying. */
#define MAX_PENDING (1U << 29)
#define DIGIT_MASK 0xffffffff

static void carry(rill_wide *w) {
    w->pending = 0;
    if (w->end == 0) return;
    const int64_t top = w->limb[w->end - 1];
    if ((top < INT32_MIN || top > INT32_MAX) && w->end < RILL_WIDE_LIMBS) w->end++;
    for (uint32_t i = RILL_WIDE_LIMBS - w->depth; i + 1 < w->end; i++) {
        w->limb[i + 1] += w->limb[i] >> RILL_WIDE_DIGIT;
        w->limb[i] &= DIGIT_MASK;
    }
}

/* Records that `terms` digits were added to each limb from `first` up to `end`. */
static inline void account(rill_wide *w, uint32_t first, uint32_t end, uint32_t terms) {
    w->depth = (uint32_t)rill_most(w->depth, RILL_WIDE_LIMBS - first);
    w->end = (uint32_t)rill_most(w->end, end);
    w->pending += terms;
    if (w->pending >= MAX_PENDING) carry(w);
}

void rill_wide_add_scaled(rill_wide *w, rill_int128 value, int32_t exponent) {
    if (value == 0) return;
    const uint32_t bit = (uint32_t)(exponent - RILL_WIDE_LOWEST);
    const uint32_t first = bit / RILL_WIDE_DIGIT;
    const uint32_t shift = bit % RILL_WIDE_DIGIT;
    const rill_int128 above = value >> (RILL_WIDE_DIGIT - shift);
    int64_t *const limb = w->limb + first;
    limb[0] += (uint32_t)value << shift;
    limb[1] += (uint32_t)above;
    limb[2] += (uint32_t)(above >> 32);
    limb[3] += (uint32_t)(above >> 64);
    limb[4] += (int64_t)(above >> 96);
    account(w, first, first + 5, 1);
}

void rill_wide_add_limbs(rill_wide *w, const int64_t *limbs, uint32_t n, int32_t exponent) {
    const uint32_t first = (uint32_t)(exponent - RILL_WIDE_LOWEST) / RILL_WIDE_DIGIT;
    int64_t above = 0;
    for (uint32_t i = 0; i < n; i++) {
        w->limb[first + i] += (limbs[i] & DIGIT_MASK) + above;
        above = limbs[i] >> RILL_WIDE_DIGIT;
    }
    w->limb[first + n] += above;
    account(w, first, first + n + 1, 2);
}

void rill_wide_add_double(rill_wide *w, double x) {
    const rill_scaled p = rill_take_apart(x);
    w->special |= p.special;
    if (!p.special) rill_wide_add_scaled(w, p.mantissa, p.exponent);
}

void rill_wide_add_product(rill_wide *w, double x, double y) {
    const rill_scaled a = rill_take_apart(x);
    const rill_scaled b = rill_take_apart(y);
    const rill_int128 product = (rill_int128)a.mantissa * b.mantissa;
    const uint32_t special = a.special | b.special;
    if (!special)
        rill_wide_add_scaled(w, product, a.exponent + b.exponent);
    else if (special & RILL_WIDE_NAN || product == 0)
        w->special |= RILL_WIDE_NAN;
    else
        w->special |= product < 0 ? RILL_WIDE_MINUS_INF : RILL_WIDE_PLUS_INF;
}

void rill_wide_merge(rill_wide *w, const rill_wide *other) {
    const uint32_t first = RILL_WIDE_LIMBS - other->depth;
    w->special |= other->special;
    for (uint32_t i = first; i < other->end; i++) w->limb[i] += other->limb[i];
    account(w, first, other->end, other->pending + 1);
}
