/* From compact sums to doubles. Each result is first estimated in two doubles, with a bound on the
 * error. Only if that leaves its rounding in doubt is it worked out in wide numbers. */
#include "kernels/compact.h"

#include <math.h>

#define INLINE static inline __attribute__((always_inline))
#define RARE static __attribute__((noinline))

/* What the functions on estimates return when they cannot tell. */
#define UNSURE NAN

/* Counts below this are doubles. */
#define EXACT_COUNTS ((uint64_t)1 << 53)

/* A value within `slack` of high + low. Users double the slack, which covers its own rounding. An
 * overflow leaves a NaN in it, and every test of certainty then fails. */
typedef struct estimate {
    double high;
    double low;
    double slack;
} estimate;

INLINE estimate sum_of(double a, double b) {
    const double sum = a + b;
    return (estimate){sum, RILL_ADDITION_ERROR(a, b, sum), 0};
}

/* Dekker's method, which is exact unless the error underflows. */
INLINE estimate product_of(double x, double y) {
    const double x_scaled = x * (0x1p27 + 1);
    const double y_scaled = y * (0x1p27 + 1);
    const double x_high = x_scaled - (x_scaled - x);
    const double y_high = y_scaled - (y_scaled - y);
    const double x_low = x - x_high;
    const double y_low = y - y_high;
    const double product = x * y;
    return (estimate){
        product, x_high * y_high - product + x_high * y_low + x_low * y_high + x_low * y_low, 0};
}

INLINE void add_small(estimate *e, double x) {
    const estimate low = sum_of(e->low, x);
    e->low = low.high;
    e->slack += fabs(low.low);
}

INLINE void add(estimate *e, double x) {
    const estimate high = sum_of(e->high, x);
    e->high = high.high;
    add_small(e, high.low);
}

/* Makes `low` at most half the last place of `high`. */
INLINE estimate normalised(estimate e) {
    const estimate sum = sum_of(e.high, e.low);
    return (estimate){sum.high, sum.low, e.slack};
}

RARE estimate with_spill(estimate e, const rill_spill *spill) {
    if (spill->wide) return (estimate){NAN, NAN, NAN};
    for (size_t i = 0; i < RILL_SPILL_LEVELS; i++) add(&e, spill->level[i]);
    return e;
}

INLINE estimate estimate_of(const rill_compact *s, size_t components) {
    estimate e = {s->high, s->low, 0};
    if (s->spill) e = with_spill(e, s->spill);
    for (size_t i = 1; i < components; i++) {
        add(&e, s[i].high);
        add_small(&e, s[i].low);
        if (s[i].spill) e = with_spill(e, s[i].spill);
    }
    return normalised(e);
}

INLINE bool is_zero(estimate e) {
    return e.high == 0 && e.slack == 0;
}

/* Products and quotients of two such numbers, and their errors, cannot overflow or underflow. */
INLINE bool is_moderate(double x) {
    return fabs(x) > 0x1p-450 && fabs(x) < 0x1p450;
}

/* The double to which everything within `margin` of high + low rounds. The margin must also cover
 * the rounding of low + margin. */
INLINE double rounded_within(double high, double low, double margin) {
    const double above = high + (low + margin);
    return above == high + (low - margin) ? above : UNSURE;
}

/* Both are normalised, and b is not exactly 0. */
INLINE double quotient_of(estimate a, estimate b) {
    if (!is_moderate(b.high)) return UNSURE;
    if (!is_moderate(a.high)) return is_zero(a) && b.slack == 0 ? 0.0 : UNSURE;
    const double first = a.high / b.high;
    const estimate back = product_of(first, b.high);
    const double remainder = a.high - back.high - back.low; /* exactly */
    const double rest = remainder + a.low;
    const double second = (rest - first * b.low) / b.high;
    /* `second` is under 2^-51 of `first`, and has been through five roundings. */
    double margin = fabs(first) * 0x1p-99;
    const bool exact = a.slack == 0 && b.slack == 0;
    if (!exact) margin += 4 * (a.slack + fabs(first) * b.slack) / fabs(b.high);
    const double result = rounded_within(first, second, margin);
    if (!isnan(result) || !exact || b.low != 0) return result;

    /* Means of a few numbers are often ties, and then nothing above has rounded. */
    const estimate again = product_of(second, b.high);
    const bool tie =
        RILL_ADDITION_ERROR(remainder, a.low, rest) == 0 && again.high == rest && again.low == 0;
    return tie ? first + second : UNSURE;
}

/* n * squares - sum * sum. Products with the integer n lose nothing to underflow. */
INLINE estimate spread_of(estimate squares, estimate sum, double n) {
    if (!is_moderate(sum.high) && !is_zero(sum)) return (estimate){NAN, NAN, NAN};
    const estimate scaled = product_of(n, squares.high);
    const estimate squared = product_of(sum.high, sum.high);
    estimate e = sum_of(scaled.high, -squared.high);
    e.slack = n * squares.slack;
    add_small(&e, scaled.low);
    add_small(&e, -squared.low);
    if (squares.low != 0) {
        const estimate rest = product_of(n, squares.low);
        add_small(&e, rest.high);
        add_small(&e, rest.low);
    }
    if (sum.low != 0 || sum.slack != 0) {
        add_small(&e, -2 * sum.high * sum.low);
        /* For the rounding of that term, the square of `low`, and the slack of the sum. */
        e.slack += squared.high * 0x1p-104 + 3 * (fabs(sum.high) + sum.slack) * sum.slack;
    }
    return normalised(e);
}

RARE double wide_quotient(const rill_compact *s, size_t components, uint64_t n) {
    rill_wide w = {0};
    rill_compact_widen(s, components, &w);
    return rill_wide_quotient(&w, n);
}

/* A sum that is not finite, with the one NaN that rill gives. */
INLINE double not_finite(double high) {
    return isnan(high) ? NAN : high;
}

double rill_compact_round(const rill_compact *s, size_t components) {
    if (components == 1 && !isfinite(s->high)) return not_finite(s->high);
    if (components == 1 && !s->spill) return s->high + s->low + 0.0;
    if (isnan(s->high)) return NAN;
    const estimate e = estimate_of(s, components);
    const double margin = e.slack == 0 ? 0 : 2 * e.slack + fabs(e.low) * 0x1p-50;
    const double result = rounded_within(e.high, e.low, margin);
    return isnan(result) ? wide_quotient(s, components, 1) : result + 0.0;
}

double rill_compact_mean(const rill_compact *sum, uint64_t n) {
    if (!isfinite(sum->high)) return not_finite(sum->high);
    if (n >= EXACT_COUNTS) return wide_quotient(sum, 1, n);
    if (sum->low == 0 && !sum->spill) return (sum->high + 0.0) / (double)n;
    const double result = quotient_of(estimate_of(sum, 1), (estimate){(double)n, 0, 0});
    return isnan(result) ? wide_quotient(sum, 1, n) : result;
}

RARE double wide_ratio(const rill_compact *products, const rill_compact *sum) {
    rill_wide top = {0};
    rill_wide bottom = {0};
    rill_compact_widen(products, RILL_PRODUCT_COMPONENTS, &top);
    rill_compact_widen(sum, 1, &bottom);
    return rill_wide_ratio(&top, &bottom);
}

double rill_compact_ratio(const rill_compact products[RILL_PRODUCT_COMPONENTS],
                          const rill_compact *sum) {
    const estimate bottom = estimate_of(sum, 1);
    if (isnan(products->high) || !isfinite(sum->high) || is_zero(bottom)) return NAN;
    const double result = quotient_of(estimate_of(products, RILL_PRODUCT_COMPONENTS), bottom);
    return isnan(result) ? wide_ratio(products, sum) : result;
}

RARE double wide_variance(const rill_compact *squares, const rill_compact *sum, uint64_t n) {
    rill_wide xx = {0};
    rill_wide x = {0};
    rill_compact_widen(squares, RILL_PRODUCT_COMPONENTS, &xx);
    rill_compact_widen(sum, 1, &x);
    return rill_wide_comoment(&xx, &x, &x, n, n);
}

double rill_compact_variance(const rill_compact squares[RILL_PRODUCT_COMPONENTS],
                             const rill_compact *sum, uint64_t n) {
    if (!isfinite(squares->high) || !isfinite(sum->high)) return NAN;
    if (n >= EXACT_COUNTS) return wide_variance(squares, sum, n);
    const estimate spread =
        spread_of(estimate_of(squares, RILL_PRODUCT_COMPONENTS), estimate_of(sum, 1), (double)n);
    const double result = quotient_of(spread, product_of((double)n, (double)n));
    return isnan(result) ? wide_variance(squares, sum, n) : result;
}
