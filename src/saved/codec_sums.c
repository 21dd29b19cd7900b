/* An exact sum is saved as its flags, sign and magnitude, so the bytes depend on the value alone
 * and not on how it was added up. */
#include "saved/codec.h"

#include "kernels/compact_digits.h"

#include <endian.h>

enum { SPECIAL = RILL_WIDE_NAN | RILL_WIDE_PLUS_INF | RILL_WIDE_MINUS_INF, NEGATIVE = 8 };

enum { HEAD = 3 }; /* bytes */

static void put_digits(rill_encoder *e, const rill_digits *d) {
    const uint32_t count = d->end - d->first;
    uint8_t *const to = rill_put_room(e, HEAD + count * sizeof *d->digit);
    if (!to) return;
    to[0] = (uint8_t)(d->special | (d->negative ? NEGATIVE : 0));
    to[1] = (uint8_t)d->first;
    to[2] = (uint8_t)count;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t digit = htole32(d->digit[d->first + i]);
        memcpy(to + HEAD + i * sizeof digit, &digit, sizeof digit);
    }
}

void rill_put_wide(rill_encoder *e, const rill_wide *sum) {
    rill_digits d;
    rill_wide_digits(sum, &d);
    put_digits(e, &d);
}

void rill_put_compact(rill_encoder *e, const rill_compact *sum, size_t components) {
    rill_digits d;
    rill_compact_digits(sum, components, &d);
    put_digits(e, &d);
}

static bool get_digits(rill_decoder *d, rill_digits *out) {
    const uint8_t *const head = rill_get_bytes(d, HEAD);
    if (!head || !rill_decoder_require(
                     d, head[0] <= (SPECIAL | NEGATIVE) && head[1] + head[2] <= RILL_MOST_DIGITS,
                     "is damaged: a sum is out of range"))
        return false;
    out->special = head[0] & SPECIAL;
    out->negative = head[0] & NEGATIVE;
    out->first = head[1];
    out->end = out->first + head[2];
    const uint8_t *const from = rill_get_bytes(d, head[2] * sizeof *out->digit);
    if (!from) return false;
    for (uint32_t i = 0; i < head[2]; i++) {
        uint32_t digit;
        memcpy(&digit, from + i * sizeof digit, sizeof digit);
        out->digit[out->first + i] = le32toh(digit);
    }
    return true;
}

void rill_get_add_wide(rill_decoder *d, rill_wide *sum) {
    rill_digits saved;
    if (get_digits(d, &saved)) rill_wide_add_digits(sum, &saved);
}

void rill_get_add_compact(rill_decoder *d, rill_compact *sum) {
    rill_digits saved;
    if (get_digits(d, &saved)) d->status = rill_compact_add_digits(sum, 1, &saved);
}

void rill_get_add_products(rill_decoder *d, rill_compact sum[RILL_PRODUCT_COMPONENTS]) {
    rill_digits saved;
    if (get_digits(d, &saved))
        d->status = rill_compact_add_digits(sum, RILL_PRODUCT_COMPONENTS, &saved);
}
