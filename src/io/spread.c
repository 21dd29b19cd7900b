/* Totals as integers that MPI_SUM adds exactly. Each word leaves as many bits spare as the number
 * of ranks needs. */
#include "base/zero.h"
#include "io/together.h"
#include "kernels/total.h"
#include "kernels/wide_digits.h"

#include <string.h>

enum {
    HIGHEST = RILL_WIDE_LOWEST + RILL_MOST_DIGITS * RILL_WIDE_DIGIT,
    /* These hold sums below 1e115 of terms above 1e-196, or of products of factors above 1e-90.
     * Shared memory moves so few words in half the time that the whole range takes. */
    USUAL_LOWEST = -704,
    USUAL_HIGHEST = 384,
    FEWEST_BITS = 35
};

_Static_assert(RILL_MOST_RANKS == 1 << (63 - FEWEST_BITS), "no word overflows");
_Static_assert((RILL_MOST_WORDS - 1) * FEWEST_BITS >= HIGHEST - RILL_WIDE_LOWEST &&
                   (RILL_MOST_USUAL_WORDS - 1) * FEWEST_BITS >= USUAL_HIGHEST - USUAL_LOWEST,
               "the words span their ranges");

/* A NaN counts as both infinities. */
#define PLUS_INFINITY ((int64_t)1)
#define MINUS_INFINITY ((int64_t)1 << 32)

rill_spread rill_private_spread_for(int32_t ranks, bool usual) {
    const int32_t lowest = usual ? USUAL_LOWEST : RILL_WIDE_LOWEST;
    const int32_t span = (usual ? USUAL_HIGHEST : HIGHEST) - lowest;
    const int32_t bits = 31 + __builtin_clz((uint32_t)(ranks - 1) | 1);
    return (rill_spread){lowest, bits, 1 + (span + bits - 1) / bits};
}

static int32_t exponent_of(uint32_t digit) {
    return RILL_WIDE_LOWEST + (int32_t)digit * RILL_WIDE_DIGIT;
}

static int64_t infinities_of(uint32_t special) {
    return (special & (RILL_WIDE_NAN | RILL_WIDE_PLUS_INF) ? PLUS_INFINITY : 0) +
           (special & (RILL_WIDE_NAN | RILL_WIDE_MINUS_INF) ? MINUS_INFINITY : 0);
}

static bool spread_digits(const rill_spread *s, const rill_digits *d, int64_t *words) {
    if (exponent_of(d->first) < s->lowest ||
        exponent_of(d->end) > s->lowest + (s->words - 1) * s->bits)
        return false;
    const int64_t sign = d->negative ? -1 : 1;
    const uint64_t mask = ((uint64_t)1 << s->bits) - 1;
    int64_t *word = words + 1 + (exponent_of(d->first) - s->lowest) / s->bits;
    int32_t shift = (exponent_of(d->first) - s->lowest) % s->bits;
    for (uint32_t i = d->first; i < d->end; i++) {
        *word += sign * (int64_t)((uint64_t)d->digit[i] << shift & mask);
        if (shift + RILL_WIDE_DIGIT > s->bits) word[1] = sign * (d->digit[i] >> (s->bits - shift));
        shift += RILL_WIDE_DIGIT;
        if (shift >= s->bits) word++, shift -= s->bits;
    }
    return true;
}

static bool spread_one(const rill_spread *s, const rill_total *total, int64_t *words) {
    rill_exact room;
    rill_digits d;
    const rill_wide *const value = rill_total_value(total, &room);
    const int64_t infinities = infinities_of(value->special);
    rill_wide_digits(value, &d);
    memset(words, 0, (size_t)s->words * sizeof *words);
    /* A total that was summed over the ranks again and again can outgrow 2^64 products. */
    if (d.end > RILL_MOST_DIGITS)
        words[0] = d.negative ? MINUS_INFINITY : PLUS_INFINITY;
    else if (d.end)
        return spread_digits(s, &d, words);
    else
        words[0] = infinities;
    return true;
}

bool rill_private_totals_spread(const rill_spread *spread, const rill_total *totals, size_t n,
                                int64_t *words) {
    bool fit = true;
    for (size_t i = 0; i < n; i++)
        fit &= spread_one(spread, totals + i, words + i * (size_t)spread->words);
    return fit;
}

static void gather_one(const rill_spread *s, const int64_t *shared, rill_total *total) {
    int64_t words[RILL_MOST_WORDS];
    memcpy(words, shared, (size_t)s->words * sizeof *words);
    rill_zero(total, sizeof *total);
    rill_wide *const sum = rill_total_wide(total);
    if (words[0] % MINUS_INFINITY) sum->special |= RILL_WIDE_PLUS_INF;
    if (words[0] / MINUS_INFINITY) sum->special |= RILL_WIDE_MINUS_INF;
    for (int32_t i = 1; i < s->words; i++) {
        if (!words[i]) continue;
        const int32_t exponent = s->lowest + (i - 1) * s->bits;
        const int32_t shift = exponent & (RILL_WIDE_DIGIT - 1);
        const rill_int128 value = (rill_int128)words[i] * ((int64_t)1 << shift);
        const int64_t limbs[] = {(uint32_t)value, (int64_t)(value >> RILL_WIDE_DIGIT)};
        rill_wide_add_limbs(sum, limbs, RILL_LENGTH(limbs), exponent - shift);
    }
}

/* From the last, so that no total is written over words that have yet to be read. */
void rill_private_totals_gather(const rill_spread *spread, const int64_t *words, size_t n,
                                rill_total *totals) {
    while (n--) gather_one(spread, words + n * (size_t)spread->words, totals + n);
}
