/* The quickest exact sum of doubles. It adds the terms' whole units and what is left of them in
 * ordinary floating point, and then asks the processor whether anything was rounded. That answer
 * alone makes it right: a unit that does not suit the terms only makes it fail. */
#ifndef RILL_KERNELS_FORMS_QUICK_SUM_H
#define RILL_KERNELS_FORMS_QUICK_SUM_H

#include "base/fpenv.h"
#include "kernels/forms/vector.h"

/* Unoptimised, gcc's macros for the two roundings convert the signs of their own masks. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wsign-conversion"

#if FORM_BYTES > 16

/* Compilers do not order arithmetic against the flags. So terms are loaded after the one, which may
 * seem to change memory, and totals are made before the other, which seems to read them. */
INLINE void clear_flags(void) {
    const uint32_t clear = RILL_SSE_DEFAULT;
    __asm__ volatile("vldmxcsr %0" : : "m"(clear) : "memory");
}

INLINE bool was_exact(rill_int128 made, rill_int128 also_made) {
    uint32_t flags;
    __asm__ volatile("vstmxcsr %0" : "=m"(flags) : "r"(made), "r"(also_made));
    return !(flags & (_MM_EXCEPT_INEXACT | _MM_EXCEPT_INVALID));
}

INLINE f64v power_of_two(int32_t exponent) {
    return (f64v)((u64v){0} + ((uint64_t)(1023 + exponent) << 52));
}

typedef struct parted {
    f64v wholes;
    f64v fractions;
} parted;

#define QUIETLY (_MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC)

#if FORM_BYTES == 64

/* The wholes start at an anchor whose last place is the unit, so adding a term rounds it to units.
 * That addition alone raises no flag. */
INLINE parted no_parts(int32_t unit) {
    return (parted){(f64v)((u64v)power_of_two(unit + 52) | (uint64_t)1 << 51), {0}};
}

INLINE void add_parts(parted *sum, f64v x, int32_t unit) {
    (void)unit;
    const f64v wholes = _mm512_add_round_pd(sum->wholes, x, QUIETLY);
    sum->fractions += x - (wholes - sum->wholes);
    sum->wholes = wholes;
}

INLINE parted joined(parted a, parted b, int32_t unit) {
    return (parted){a.wholes + (b.wholes - no_parts(unit).wholes), a.fractions + b.fractions};
}

INLINE parted in_units(parted sum, int32_t unit) {
    const f64v scale = power_of_two(-unit);
    return (parted){(sum.wholes - no_parts(unit).wholes) * scale, sum.fractions * scale};
}

#else

/* Here only the rounding to an integer can be kept from raising a flag, so terms are scaled. */
INLINE parted no_parts(int32_t unit) {
    (void)unit;
    return (parted){{0}, {0}};
}

INLINE void add_parts(parted *sum, f64v x, int32_t unit) {
    const f64v scale = power_of_two(-unit);
    const f64v whole = _mm256_round_pd(x * scale, QUIETLY);
    sum->wholes += whole;
    sum->fractions += _mm256_fmsub_pd(x, scale, whole);
}

INLINE parted joined(parted a, parted b, int32_t unit) {
    (void)unit;
    return (parted){a.wholes + b.wholes, a.fractions + b.fractions};
}

INLINE parted in_units(parted sum, int32_t unit) {
    (void)unit;
    return sum;
}

#endif

/* A total that is no integer, or is too large, infinite or NaN, raises a flag here. */
INLINE int64_t total_of(f64v v) {
#if FORM_BYTES == 64
    const __m256d four = _mm512_castpd512_pd256(v) + _mm512_extractf64x4_pd(v, 1);
#else
    const __m256d four = v;
#endif
    const __m128d two = _mm256_castpd256_pd128(four) + _mm256_extractf128_pd(four, 1);
    return _mm_cvtsd_si64(_mm_add_sd(two, _mm_unpackhi_pd(two, two)));
}

/* In units of 2^(unit - 53). */
INLINE rill_int128 value_of(parted sum, int32_t unit) {
    sum = in_units(sum, unit);
    return (rill_int128)total_of(sum.wholes) * ((int64_t)1 << 53) +
           total_of(sum.fractions * 0x1p53);
}

enum { QUICK_CHAINS = 4 };

INLINE bool add_if_exact(rill_wide *sum, const parted sums[QUICK_CHAINS], int32_t unit) {
    const rill_int128 total = value_of(
        joined(joined(sums[0], sums[1], unit), joined(sums[2], sums[3], unit), unit), unit);
    if (!was_exact(total, 0)) return false;
    rill_wide_add_scaled(sum, total, unit - 53);
    return true;
}

KERNEL bool add_quickly(rill_wide *sum, const double *in, size_t n, int32_t unit,
                        rill_ahead *ahead) {
    enum { CHAINS = QUICK_CHAINS, STEP = 2 * CHAINS * LANES };
    fetcher f = claim(ahead, n * sizeof *in / LINE, 0, in);
    parted sums[CHAINS];
    UNROLLED for (size_t k = 0; k < CHAINS; k++) sums[k] = no_parts(unit);
    clear_flags();
    size_t i = 0;
    /* Two turns a step spare the copying of each sum's old value. */
    for (; i < n / STEP * STEP; i += STEP) {
        fetch_lines(&f, STEP * sizeof *in / LINE);
        UNROLLED for (size_t k = 0; k < STEP / LANES; k++) {
            add_parts(&sums[k % CHAINS], in_register((f64v)load(in + i + k * LANES)), unit);
        }
    }
    for (; i < n; i += LANES) add_parts(sums, (f64v)load_tail(in + i, (n - i) * sizeof *in), unit);
    return add_if_exact(sum, sums, unit);
}

/* Fewer doubles than a vector holds. */
INLINE f64v load_end(const double *in, size_t n) {
#if FORM_BYTES == 64
    return _mm512_maskz_loadu_pd((__mmask8)((1U << n) - 1), in);
#else
    return _mm256_maskload_pd(in, (native)((i64v){0, 1, 2, 3} < (int64_t)n));
#endif
}

INLINE void add_row(parted sums[QUICK_CHAINS], const double *in, size_t n, int32_t unit,
                    fetcher *f) {
    enum { STEP = QUICK_CHAINS * LANES };
    for (; n >= STEP; n -= STEP, in += STEP) {
        fetch_lines(f, STEP * sizeof *in / LINE);
        UNROLLED for (size_t k = 0; k < QUICK_CHAINS; k++) {
            add_parts(&sums[k], in_register((f64v)load(in + k * LANES)), unit);
        }
    }
    UNROLLED for (size_t k = 1; k < QUICK_CHAINS; k++) {
        if (n < LANES) break;
        fetch_lines(f, 1);
        add_parts(&sums[k], in_register((f64v)load(in)), unit);
        n -= LANES;
        in += LANES;
    }
    if (!n) return;
    fetch_lines(f, 1);
    add_parts(sums, load_end(in, n), unit);
}

KERNEL bool add_rows_quickly(rill_wide *sum, const double *in, size_t n, const rill_rows *rows,
                             int32_t unit, rill_ahead *ahead) {
    const rill_rows r = *rows;
    fetcher f = claim(ahead, n * sizeof *in / LINE, 0, in);
    parted sums[QUICK_CHAINS];
    UNROLLED for (size_t k = 0; k < QUICK_CHAINS; k++) sums[k] = no_parts(unit);
    clear_flags();
    for (size_t count = r.first;; count = rill_least(r.length, n)) {
        add_row(sums, in, count, unit, &f);
        if (!(n -= count)) return add_if_exact(sum, sums, unit);
        in += (ptrdiff_t)count + r.gap;
        /* The lines that are fetched lie as far ahead, and so pass the gaps too. */
        if (f.stride[0]) f.at[0] = (uintptr_t)in + RILL_AHEAD_DISTANCE;
    }
}

/* The sums of rounded products, and of their errors. */
typedef struct parted_products {
    parted rounded;
    parted errors;
} parted_products;

/* Only AVX-512 can round a product and raise no flag. Elsewhere `rounded` holds it already. */
INLINE void add_product(parted_products *sum, const double *x, const double *y,
                        const double *rounded, size_t bytes, int32_t unit) {
    const f64v left = in_register((f64v)load_tail(x, bytes));
    const f64v right = in_register((f64v)load_tail(y, bytes));
#if FORM_BYTES == 64
    (void)rounded;
    const f64v product = _mm512_mul_round_pd(left, right, QUIETLY);
#else
    const f64v product = (f64v)load(rounded);
#endif
    add_parts(&sum->rounded, product, unit);
    add_parts(&sum->errors, NATIVE(fmsub_pd)(left, right, product), unit - 53);
}

INLINE void round_products(const double *x, const double *y, size_t n, double *out) {
    size_t i = 0;
    _Pragma("GCC unroll 4") for (; i + LANES <= n; i += LANES) {
        store(out + i, (u64v)((f64v)load(x + i) * (f64v)load(y + i)));
    }
    const size_t rest = (n - i) * sizeof *x;
    if (rest) store(out + i, (u64v)((f64v)load_tail(x + i, rest) * (f64v)load_tail(y + i, rest)));
}

KERNEL bool add_products_quickly(rill_wide *sum, const double *x, const double *y, size_t n,
                                 int32_t unit, rill_ahead *ahead) {
    enum { STEP = 4 * LANES };
    _Alignas(LINE) double rounded[RILL_KERNEL_MAX];
    fetcher f = claim(ahead, n * sizeof *x / LINE, 0, x);
    parted_products even = {no_parts(unit), no_parts(unit - 53)};
    parted_products odd = even;
    if (FORM_BYTES < 64) {
        round_products(x, y, n, rounded);
        /* That pass reads a whole batch ahead of the loop below, so fetching must lead it too. */
        UNROLLED for (size_t k = 0; k < 2; k++) f.at[k] += n * sizeof *x;
    }
    clear_flags();
    size_t i = 0;
    for (; i < n / STEP * STEP; i += STEP) {
        fetch_lines(&f, STEP * sizeof *x / LINE);
        UNROLLED for (size_t k = 0; k < STEP; k += LANES) {
            add_product(k / LANES % 2 ? &odd : &even, x + i + k, y + i + k, rounded + i + k,
                        FORM_BYTES, unit);
        }
    }
    for (; i < n; i += LANES)
        add_product(&even, x + i, y + i, rounded + i, (n - i) * sizeof *x, unit);
    const rill_int128 products = value_of(joined(even.rounded, odd.rounded, unit), unit);
    const rill_int128 errors = value_of(joined(even.errors, odd.errors, unit - 53), unit - 53);
    if (!was_exact(products, errors)) return false;
    rill_wide_add_scaled(sum, products, unit - 53);
    rill_wide_add_scaled(sum, errors, unit - 106);
    return true;
}

#endif

#pragma GCC diagnostic pop
#endif
