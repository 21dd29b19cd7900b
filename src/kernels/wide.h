/* A fixed-point number wide enough for the exact sum of 2^64 doubles, or products of two. It uses
 * integer arithmetic alone, so the floating-point environment cannot affect it. */
#ifndef RILL_KERNELS_WIDE_H
#define RILL_KERNELS_WIDE_H

#include "base/arith.h"

#include <string.h>

enum {
    RILL_WIDE_DIGIT = 32,     /* bits from one limb to the next */
    RILL_WIDE_LOWEST = -2176, /* the exponent of limb 0 */
    RILL_WIDE_LIMBS = 136
};

enum { RILL_WIDE_NAN = 1, RILL_WIDE_PLUS_INF = 2, RILL_WIDE_MINUS_INF = 4 };

/* Zeroed, it is 0. Limbs are signed and have spare bits, so carries can wait. */
typedef struct rill_wide {
    uint32_t special; /* the non-finite terms seen; with any, the limbs do not count */
    uint32_t pending; /* no limb is further from 0 than (pending + 1) * 2^32 */
    uint32_t depth;   /* limbs outside [RILL_WIDE_LIMBS - depth, end) are 0 */
    uint32_t end;
    int64_t limb[RILL_WIDE_LIMBS];
} rill_wide;

/* mantissa * 2^exponent, unless `special` is set. Infinities have a mantissa of their sign. */
typedef struct rill_scaled {
    int64_t mantissa;
    int32_t exponent;
    uint32_t special;
} rill_scaled;

static inline rill_scaled rill_take_apart(double x) {
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    const int32_t biased = (int32_t)(bits >> 52 & 0x7ff);
    const int64_t fraction = (int64_t)(bits & 0xfffffffffffff);
    const int64_t magnitude = fraction | (int64_t)(biased != 0) << 52;
    const int64_t sign = (int64_t)bits >> 63;
    rill_scaled p = {(magnitude ^ sign) - sign, biased + (biased == 0) - 1075, 0};
    if (biased != 0x7ff) return p;
    p.special = sign ? RILL_WIDE_MINUS_INF : RILL_WIDE_PLUS_INF;
    if (fraction) p.special = RILL_WIDE_NAN;
    return p;
}

/* Adds value * 2^exponent, for an exponent from RILL_WIDE_LOWEST to 2000. */
void rill_wide_add_scaled(rill_wide *w, rill_int128 value, int32_t exponent);

/* Adds each limbs[i] * 2^(exponent + 32 i). The exponent is a multiple of 32. */
void rill_wide_add_limbs(rill_wide *w, const int64_t *limbs, uint32_t n, int32_t exponent);

void rill_wide_add_double(rill_wide *w, double x);

/* Adds x * y, unrounded. */
void rill_wide_add_product(rill_wide *w, double x, double y);

void rill_wide_merge(rill_wide *w, const rill_wide *other);

/* The rest round once, to nearest and ties to even. An exact 0 is +0. No divisor is 0. */
double rill_wide_round(const rill_wide *w);

double rill_wide_quotient(const rill_wide *w, uint64_t divisor);

/* (n * xy - x * y) / (n * m): a variance or covariance. NaN if any term was not finite. */
double rill_wide_comoment(const rill_wide *xy, const rill_wide *x, const rill_wide *y, uint64_t n,
                          uint64_t m);

/* a / b. It is NaN if b is 0 or not finite. */
double rill_wide_ratio(const rill_wide *a, const rill_wide *b);

/* The sums over n pairs of their members, squares and products. */
typedef struct rill_wide_pairs {
    const rill_wide *x, *y, *xx, *yy, *xy;
    uint64_t n;
} rill_wide_pairs;

/* NaN if any term was not finite, or either variance is 0. */
double rill_wide_correlation(const rill_wide_pairs *sums);

#endif
