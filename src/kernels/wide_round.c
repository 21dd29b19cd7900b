/* From wide accumulators to doubles, by way of integers of any length. */
#include "kernels/wide.h"

#include <math.h>
#include <string.h>

/* Room for the product of four accumulators, and for carries. */
#define MAX_WORDS (2 * RILL_WIDE_LIMBS + 32)

/* The sum of word[i] * 2^(64 (scale + i)), with a sign. The top word is not 0. */
typedef struct big {
    bool negative;
    int32_t scale;
    int32_t length;
    uint64_t word[MAX_WORDS];
} big;

static void trim(big *b) {
    while (b->length > 0 && b->word[b->length - 1] == 0) b->length--;
}

/* Reads the words as two's complement, and turns them into a sign and a magnitude. */
static void take_sign(big *b) {
    b->negative = b->word[b->length - 1] >> 63;
    bool carry = true;
    for (int32_t i = 0; b->negative && i < b->length; i++) {
        b->word[i] = ~b->word[i] + carry;
        carry = carry && b->word[i] == 0;
    }
    trim(b);
}

static void from_wide(big *b, const rill_wide *w) {
    const uint32_t first = (RILL_WIDE_LIMBS - w->depth) & ~1U;
    rill_int128 carry = 0;
    b->scale = (int32_t)first / 2 + RILL_WIDE_LOWEST / 64;
    b->length = 0;
    for (uint32_t i = first; i < w->end; i += 2) {
        carry += w->limb[i] + (rill_int128)w->limb[i + 1] * ((int64_t)1 << RILL_WIDE_DIGIT);
        b->word[b->length++] = (uint64_t)carry;
        carry >>= 64;
    }
    b->word[b->length++] = (uint64_t)carry;
    take_sign(b);
}

/* The word worth 2^(64 place). */
static uint64_t word_at(const big *b, int32_t place) {
    const int32_t i = place - b->scale;
    return i >= 0 && i < b->length ? b->word[i] : 0;
}

static void multiply(big *out, const big *a, const big *b) {
    out->negative = a->negative != b->negative;
    out->scale = a->scale + b->scale;
    out->length = a->length + b->length;
    memset(out->word, 0, (size_t)out->length * sizeof *out->word);
    for (int32_t i = 0; i < a->length; i++) {
        rill_uint128 carry = 0;
        for (int32_t j = 0; j < b->length; j++) {
            carry += (rill_uint128)a->word[i] * b->word[j] + out->word[i + j];
            out->word[i + j] = (uint64_t)carry;
            carry >>= 64;
        }
        out->word[i + b->length] = (uint64_t)carry;
    }
    trim(out);
}

static void subtract(big *out, const big *a, const big *b) {
    const int32_t a_end = a->scale + a->length;
    const int32_t b_end = b->scale + b->length;
    out->scale = a->scale < b->scale ? a->scale : b->scale;
    out->length = (a_end > b_end ? a_end : b_end) + 1 - out->scale;
    rill_int128 carry = 0;
    for (int32_t i = 0; i < out->length; i++) {
        const rill_int128 left = word_at(a, out->scale + i);
        const rill_int128 right = word_at(b, out->scale + i);
        carry += (a->negative ? -left : left) - (b->negative ? -right : right);
        out->word[i] = (uint64_t)carry;
        carry >>= 64;
    }
    take_sign(out);
}

/* The bits of the double nearest to top * 2^exponent, plus a little if `inexact`. The highest bit
 * of `top` is set. */
static uint64_t nearest(uint64_t top, int32_t exponent, bool inexact) {
    const int32_t biased = exponent + 63 + 1023;
    if (biased >= 0x7ff) return (uint64_t)0x7ff << 52;
    const int32_t dropped = biased > 0 ? 11 : 12 - biased;
    if (dropped > 64) return 0;
    const uint64_t kept = top >> 1 >> (dropped - 1);
    const uint64_t rest = top << (64 - dropped);
    const uint64_t half = (uint64_t)1 << 63;
    const bool up = rest > half || (rest == half && (inexact || kept & 1));
    /* The leading bit, and any carry out of the mantissa, add to the exponent. */
    return ((uint64_t)(biased > 0 ? biased - 1 : 0) << 52) + kept + up;
}

/* Four words leave more than 64 bits after two divisions. Those below can only break a tie. */
enum { HEAD = 4 };

/* Returns whether there was a remainder. */
static bool divide(uint64_t head[HEAD], uint64_t divisor) {
    if (divisor == 1) return false;
    uint64_t remainder = 0;
    for (int32_t i = HEAD - 1; i >= 0; i--) {
        const rill_uint128 part = (rill_uint128)remainder << 64 | head[i];
        head[i] = (uint64_t)(part / divisor);
        remainder = (uint64_t)part - head[i] * divisor;
    }
    return remainder != 0;
}

/* b / (n * m) */
static double round_quotient(const big *b, uint64_t n, uint64_t m) {
    if (b->length == 0) return 0.0;
    const int32_t scale = b->scale + b->length - HEAD;
    uint64_t head[HEAD];
    for (int32_t i = 0; i < HEAD; i++) head[i] = word_at(b, scale + i);
    bool inexact = divide(head, n);
    inexact |= divide(head, m);
    for (int32_t i = 0; i < b->length - HEAD; i++) inexact |= b->word[i] != 0;

    int32_t high = HEAD - 1;
    while (high > 1 && head[high] == 0) high--;
    const int32_t shift = __builtin_clzll(head[high]);
    const rill_uint128 top = ((rill_uint128)head[high] << 64 | head[high - 1]) << shift;
    inexact |= (uint64_t)top != 0;
    for (int32_t i = 0; i < high - 1; i++) inexact |= head[i] != 0;

    const uint64_t bits = nearest((uint64_t)(top >> 64), 64 * (scale + high) - shift, inexact) |
                          (uint64_t)b->negative << 63;
    double result;
    memcpy(&result, &bits, sizeof result);
    return result;
}

double rill_wide_round(const rill_wide *w) {
    return rill_wide_quotient(w, 1);
}

double rill_wide_quotient(const rill_wide *w, uint64_t divisor) {
    if (w->special == RILL_WIDE_PLUS_INF) return INFINITY;
    if (w->special == RILL_WIDE_MINUS_INF) return -INFINITY;
    if (w->special) return NAN;
    big b;
    from_wide(&b, w);
    return round_quotient(&b, divisor, 1);
}

/* n * xy - x * y */
static void comoment(big *out, const rill_wide *xy, const rill_wide *x, const rill_wide *y,
                     uint64_t n) {
    big b;
    big crossed;
    big scaled;
    from_wide(out, x);
    from_wide(&b, y);
    multiply(&crossed, out, &b);

    from_wide(out, xy);
    b.negative = false;
    b.scale = 0;
    b.length = 1;
    b.word[0] = n;
    multiply(&scaled, out, &b);

    subtract(out, &scaled, &crossed);
}

double rill_wide_comoment(const rill_wide *xy, const rill_wide *x, const rill_wide *y, uint64_t n,
                          uint64_t m) {
    if (xy->special | x->special | y->special) return NAN;
    big b;
    comoment(&b, xy, x, y, n);
    return round_quotient(&b, n, m);
}

/* The top 64 bits of b, which is not 0, and the exponent of the lowest of them. */
static uint64_t leading(const big *b, int32_t *exponent) {
    const int32_t place = b->scale + b->length - 1;
    const int32_t shift = __builtin_clzll(word_at(b, place));
    const rill_uint128 top = (rill_uint128)word_at(b, place) << 64 | word_at(b, place - 1);
    *exponent = 64 * place - shift;
    return (uint64_t)(top << shift >> 64);
}

/* The sign of factor * 2^exponent * |b| - |a|, where those two are of about one size. */
static int compare_scaled(rill_uint128 factor, int32_t exponent, const big *b, const big *a) {
    const int32_t shift = exponent & 63;
    big small;
    big product;
    small.negative = b->negative != a->negative;
    small.scale = (exponent - shift) / 64;
    small.length = 3;
    small.word[0] = (uint64_t)factor << shift;
    small.word[1] = (uint64_t)(factor >> (64 - shift));
    small.word[2] = (uint64_t)(factor >> 64 >> (64 - shift));
    multiply(&product, &small, b);
    subtract(&small, &product, a);
    if (small.length == 0) return 0;
    return small.negative == a->negative ? 1 : -1;
}

/* The double nearest to |a / b|, or to its square root. Neither is 0. The leading bits give an
 * estimate of 56 bits or more, and exact comparisons then find the true one near it. */
static double round_ratio(const big *a, const big *b, bool root) {
    enum { BITS = 57, REACH = 256 };
    int32_t a_exponent;
    int32_t b_exponent;
    double ratio = (double)leading(a, &a_exponent) / (double)leading(b, &b_exponent);
    int32_t exponent = a_exponent - b_exponent;
    if (root) {
        const int32_t odd = exponent & 1;
        ratio = sqrt(ratio * (1 + odd));
        exponent = (exponent - odd) / 2;
    }
    exponent -= BITS;
    uint64_t found = (uint64_t)(ratio * (double)((uint64_t)1 << BITS)) - REACH;
    bool exact = false;
    for (uint64_t step = REACH; step && !exact; step /= 2) {
        const rill_uint128 tried = found + step;
        const int sign = root ? compare_scaled(tried * tried, 2 * exponent, b, a)
                              : compare_scaled(tried, exponent, b, a);
        if (sign <= 0) found += step;
        exact = sign == 0;
    }
    const int32_t shift = __builtin_clzll(found);
    const uint64_t bits = nearest(found << shift, exponent - shift, !exact);
    double result;
    memcpy(&result, &bits, sizeof result);
    return result;
}

double rill_wide_ratio(const rill_wide *a, const rill_wide *b) {
    big top;
    big bottom;
    from_wide(&top, a);
    from_wide(&bottom, b);
    if (b->special || bottom.length == 0) return NAN;
    if (a->special) {
        const double special = rill_wide_round(a);
        return bottom.negative && !isnan(special) ? -special : special;
    }
    if (top.length == 0) return 0.0;
    const double size = round_ratio(&top, &bottom, false);
    return top.negative == bottom.negative ? size : -size;
}

double rill_wide_correlation(const rill_wide_pairs *sums) {
    if (sums->x->special | sums->y->special) return NAN;
    big a;
    big b;
    big spreads;
    comoment(&a, sums->xx, sums->x, sums->x, sums->n);
    comoment(&b, sums->yy, sums->y, sums->y, sums->n);
    multiply(&spreads, &a, &b);
    if (spreads.length == 0) return NAN;
    comoment(&a, sums->xy, sums->x, sums->y, sums->n);
    if (a.length == 0) return 0.0;
    multiply(&b, &a, &a);
    const double size = round_ratio(&b, &spreads, true);
    return a.negative ? -size : size;
}
