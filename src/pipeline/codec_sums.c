/* An exact sum is saved as its flags, sign and magnitude, so the bytes depend on the value alone
 * and not on how it was added up. */
#include "pipeline/codec.h"

#include "kernels/wide_digits.h"

enum { SPECIAL = RILL_WIDE_NAN | RILL_WIDE_PLUS_INF | RILL_WIDE_MINUS_INF, NEGATIVE = 8 };

void rill_put_wide(rill_encoder *e, const rill_wide *sum) {
    rill_digits d;
    rill_wide_digits(sum, &d);
    const uint8_t head[] = {(uint8_t)(sum->special | (d.negative ? NEGATIVE : 0)), (uint8_t)d.first,
                            (uint8_t)(d.end - d.first)};
    rill_put_elements(e, head, sizeof head, RILL_TYPE(uint8_t));
    rill_put_elements(e, d.digit + d.first, head[2], RILL_TYPE(uint32_t));
}

void rill_put_small(rill_encoder *e, const rill_small_sum *sum) {
    rill_wide wide = {0};
    rill_small_widen(sum, &wide);
    rill_put_wide(e, &wide);
}

typedef struct saved_sum {
    uint16_t special;
    uint32_t count;
    int32_t exponent;
    int64_t limbs[RILL_WIDE_LIMBS];
} saved_sum;

static bool get_sum(rill_decoder *d, saved_sum *out) {
    uint32_t digits[RILL_WIDE_LIMBS];
    const uint8_t *const head = rill_get_bytes(d, 3);
    if (!head || !rill_decoder_require(
                     d, head[0] <= (SPECIAL | NEGATIVE) && head[1] + head[2] <= RILL_MOST_DIGITS,
                     "is damaged: a sum is out of range"))
        return false;
    out->special = head[0] & SPECIAL;
    out->exponent = RILL_WIDE_LOWEST + head[1] * RILL_WIDE_DIGIT;
    out->count = head[2];
    rill_get_elements(d, digits, out->count, RILL_TYPE(uint32_t));
    for (uint32_t i = 0; i < out->count; i++)
        out->limbs[i] = head[0] & NEGATIVE ? -(int64_t)digits[i] : digits[i];
    return !d->status;
}

void rill_get_add_wide(rill_decoder *d, rill_wide *sum) {
    saved_sum saved;
    if (!get_sum(d, &saved)) return;
    sum->special |= saved.special;
    if (saved.count) rill_wide_add_limbs(sum, saved.limbs, saved.count, saved.exponent);
}

void rill_get_add_small(rill_decoder *d, rill_small_sum *sum) {
    saved_sum saved;
    if (!get_sum(d, &saved)) return;
    sum->special |= saved.special;
    d->status = rill_small_add_limbs(sum, saved.limbs, saved.count, saved.exponent);
}
