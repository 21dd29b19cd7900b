#include "kernels/wide_digits.h"

/* The digits of sign * w. Returns false if that is negative. */
static bool carry_into(rill_digits *out, const rill_wide *w, int64_t sign) {
    int64_t carry = 0;
    for (uint32_t i = out->first; i < out->end; i++) {
        carry += sign * w->limb[i];
        out->digit[i] = (uint32_t)carry;
        carry >>= RILL_WIDE_DIGIT;
    }
    return carry == 0;
}

void rill_wide_digits(const rill_wide *w, rill_digits *out) {
    out->special = w->special;
    out->first = RILL_WIDE_LIMBS - w->depth;
    out->end = w->special ? 0 : (uint32_t)rill_least(w->end + 1, RILL_WIDE_LIMBS);
    out->negative = !carry_into(out, w, 1);
    if (out->negative) (void)carry_into(out, w, -1);
    while (out->first < out->end && !out->digit[out->end - 1]) out->end--;
    while (out->first < out->end && !out->digit[out->first]) out->first++;
    if (out->first >= out->end) out->first = out->end = 0;
}

void rill_wide_add_digits(rill_wide *w, const rill_digits *d) {
    int64_t limbs[RILL_WIDE_LIMBS];
    w->special |= d->special;
    if (d->first >= d->end) return;
    for (uint32_t i = d->first; i < d->end; i++)
        limbs[i] = d->negative ? -(int64_t)d->digit[i] : d->digit[i];
    rill_wide_add_limbs(w, limbs + d->first, d->end - d->first,
                        RILL_WIDE_LOWEST + (int32_t)d->first * RILL_WIDE_DIGIT);
}
