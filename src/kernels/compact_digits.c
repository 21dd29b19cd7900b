#include "kernels/compact_digits.h"

#include <math.h>

enum {
    WINDOW = 9,          /* limbs, which hold the levels of an ordinary sum of products */
    DOUBLE_LIMBS = 3,    /* that one double reaches into */
    COMPONENT_DIGITS = 3 /* that two levels are sure to hold */
};

/* The few limbs of a wide number that a compact sum usually needs. */
typedef struct window {
    uint32_t first;
    int64_t limb[WINDOW];
} window;

static inline uint32_t bit_of(rill_scaled x) {
    return (uint32_t)(x.exponent - RILL_WIDE_LOWEST);
}

/* The last limb is kept for carries. */
static inline bool add_to_window(window *w, double level) {
    const rill_scaled x = rill_take_apart(level);
    const uint32_t at = x.mantissa ? bit_of(x) / RILL_WIDE_DIGIT - w->first : 0;
    if (x.special || at >= WINDOW - DOUBLE_LIMBS) return false;
    const uint32_t shift = bit_of(x) % RILL_WIDE_DIGIT;
    const int64_t above = x.mantissa >> (RILL_WIDE_DIGIT - shift);
    w->limb[at] += (uint32_t)x.mantissa << shift;
    w->limb[at + 1] += (uint32_t)above;
    w->limb[at + 2] += above >> RILL_WIDE_DIGIT;
    return true;
}

static bool fill_window(window *w, const rill_compact *s, size_t components) {
    const uint64_t top =
        rill_most(bit_of(rill_take_apart(s->high)), bit_of(rill_take_apart(s->low)));
    *w = (window){(uint32_t)top / RILL_WIDE_DIGIT + DOUBLE_LIMBS + 1 - WINDOW, {0}};
    for (size_t i = 0; i < components; i++)
        if (s[i].spill || !add_to_window(w, s[i].high) || !add_to_window(w, s[i].low)) return false;
    return true;
}

/* It has no branch on the sign or the length, which would be mispredicted. */
static void window_digits(const window *w, rill_digits *out) {
    int64_t sign = 0;
#pragma GCC unroll 9
    for (uint32_t i = 0; i < WINDOW; i++) sign = (sign + w->limb[i]) >> RILL_WIDE_DIGIT;
    uint32_t *const digit = out->digit + w->first;
    int64_t carry = 0;
    uint32_t set = 0;
#pragma GCC unroll 9
    for (uint32_t i = 0; i < WINDOW; i++) {
        carry += (w->limb[i] ^ sign) - sign;
        digit[i] = (uint32_t)carry;
        set |= (uint32_t)(digit[i] != 0) << i;
        carry >>= RILL_WIDE_DIGIT;
    }
    out->special = 0;
    out->negative = sign;
    out->first = set ? w->first + (uint32_t)__builtin_ctz(set) : 0;
    out->end = set ? w->first + rill_floor_log2(set) + 1 : 0;
}

void rill_compact_digits(const rill_compact *s, size_t components, rill_digits *out) {
    window w;
    if (fill_window(&w, s, components)) {
        window_digits(&w, out);
        return;
    }
    rill_wide wide = {0};
    rill_compact_widen(s, components, &wide);
    rill_wide_digits(&wide, out);
}

/* Adds a digit that is not 0, with its sign, at a place where it may be no double. */
static rill_status add_far_digit(rill_compact *s, int64_t digit, int32_t exponent) {
    if (exponent < 0 && exponent + __builtin_ctzll((uint64_t)digit) >= -1074)
        return rill_compact_add(s, ldexp((double)digit, exponent));
    rill_wide *const wide = rill_spill_wide(&s->spill);
    if (!wide) return RILL_ERR_NO_MEMORY;
    rill_wide_add_limbs(wide, &digit, 1, exponent);
    return RILL_OK;
}

static inline rill_status add_digit(rill_compact *s, int64_t digit, int32_t exponent) {
    if (exponent < -1022 || exponent > 1024 - RILL_WIDE_DIGIT)
        return digit ? add_far_digit(s, digit, exponent) : RILL_OK;
    const uint64_t bits = (uint64_t)(exponent + 1023) << 52;
    double unit;
    memcpy(&unit, &bits, sizeof unit);
    return rill_compact_add(s, (double)digit * unit);
}

rill_status rill_compact_add_digits(rill_compact *s, size_t components, const rill_digits *d) {
    if (d->special) {
        const double infinity = d->special == RILL_WIDE_PLUS_INF ? INFINITY : NAN;
        return rill_compact_add(s, d->special == RILL_WIDE_MINUS_INF ? -INFINITY : infinity);
    }
    const int64_t sign = 1 - 2 * (int64_t)d->negative;
    rill_status status = RILL_OK;
    for (uint32_t i = d->end; i-- > d->first && !status;)
        status = add_digit(d->end - i > COMPONENT_DIGITS ? s + components - 1 : s,
                           sign * d->digit[i], RILL_WIDE_LOWEST + (int32_t)i * RILL_WIDE_DIGIT);
    return status;
}
