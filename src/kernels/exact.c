#include "kernels/exact.h"

#include "base/type.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* Plans only grow, so they expire, lest one outlier slow all that follows. */
    SLICED_LIFE = 128,
    DIRECT_LIFE = 16,
    MARGIN_BITS = 4,
    LOWEST_UNIT = -1074,
    HIGHEST_UNIT = 971,
    PRODUCTS_AT_ONCE = 512,
    /* Where the quick way always fails, it is tried once in this many batches. */
    DOUBT_A_FAILURE = 16,
    /* A batch of terms this far above the unit has a total that a double holds. */
    QUICK_BITS = 43,
    /* Until the quick way fails, the size of the terms is guessed from this many. */
    SAMPLE = 16,
    FURTHEST_QUICK_UNIT = 969
};

/* A window that holds any terms with these biased exponents, or one with no slices. */
static rill_window fit_window(int32_t least, int32_t greatest, rill_terms terms) {
    static const int32_t precision[] = {
        [RILL_TERMS_F64] = 53, [RILL_TERMS_F32] = 24, [RILL_TERMS_F32_SQUARED] = 48};
    if (least > greatest) return (rill_window){0, 1};
    const int32_t top = greatest - 1021; /* a term may round up to the next power of two */
    const int32_t needed = top - (least - 1022 - precision[terms]);
    const int32_t slices = (needed + MARGIN_BITS + RILL_SLICE_BITS - 1) / RILL_SLICE_BITS;
    /* Data strays further below its usual size than above it. */
    const int32_t unit = top + (slices * RILL_SLICE_BITS - needed) / 4 - RILL_SLICE_BITS;
    const int32_t lowest = LOWEST_UNIT + (slices - 1) * RILL_SLICE_BITS;
    if (slices > RILL_MAX_SLICES || unit > HIGHEST_UNIT) return (rill_window){0, 0};
    return (rill_window){unit > lowest ? unit : lowest, slices};
}

static void replan(rill_sum_plan *plan, rill_bounds seen, rill_terms terms) {
    if (plan->life == 0 || seen.least < plan->least) plan->least = (int16_t)seen.least;
    if (plan->life == 0 || seen.greatest > plan->greatest) plan->greatest = (int16_t)seen.greatest;
    plan->window = fit_window(plan->least, plan->greatest, terms);
    plan->life = plan->window.slices ? SLICED_LIFE : DIRECT_LIFE;
}

/* Valgrind does not keep the flag that the quick way relies on. */
static inline bool flags_work(const rill_kernel_table *k) {
    static _Atomic enum { UNTRIED, KEPT, LOST } flag;
    /* Relaxed: threads that race all find the same. */
    if (atomic_load_explicit(&flag, memory_order_relaxed) == UNTRIED) {
        static const double too_far_apart[] = {0x1p-1, 0x1p-80};
        flag = k->add_quickly(&(rill_wide){0}, too_far_apart, 2, 0, &(rill_ahead){0}) ? LOST : KEPT;
    }
    return atomic_load_explicit(&flag, memory_order_relaxed) == KEPT;
}

/* The middle of a batch says more than its start, where a field has its boundary. */
static int64_t guess_exponent(const rill_kernel_table *k, const double *x, size_t n) {
    const size_t count = rill_least(n, SAMPLE);
    return k->exponents(x + (n - count) / 2, RILL_TERMS_F64, count).greatest;
}

/* Adds each x[i], or each x[i] * y[i] if y is not null, if the quick way can. x alone may be in
 * rows. */
static inline bool add_quickly(const rill_kernel_table *k, rill_wide *total, rill_sum_plan *plan,
                               const double *x, const double *y, size_t n, const rill_rows *rows,
                               rill_ahead *ahead) {
    if (!k->add_quickly || !flags_work(k)) return false;
    if (plan->doubt) plan->doubt--;
    if (plan->doubt > DOUBT_A_FAILURE || (plan->life && !plan->window.slices)) return false;
    if (!plan->greatest && !plan->life)
        plan->greatest = (int16_t)(guess_exponent(k, x, rows ? rows->first : n) +
                                   (y ? guess_exponent(k, y, n) - 1022 : 0));
    const int32_t unit = plan->greatest - 1022 - QUICK_BITS;
    if (abs(unit) > FURTHEST_QUICK_UNIT) return false;
    if (y      ? k->add_products_quickly(total, x, y, n, unit, ahead)
        : rows ? k->add_rows_quickly(total, x, n, rows, unit, ahead)
               : k->add_quickly(total, x, n, unit, ahead))
        return true;
    plan->doubt += DOUBT_A_FAILURE;
    plan->life = 0; /* the terms may have changed their size */
    return false;
}

static inline void add_surely(const rill_kernel_table *k, rill_wide *total, rill_sum_plan *plan,
                              const void *in, rill_terms terms, size_t n, rill_ahead *ahead) {
    if (plan->life == 0) replan(plan, k->exponents(in, terms, n), terms);
    if (plan->window.slices && !k->add_sliced(total, in, terms, n, plan->window, ahead)) {
        replan(plan, k->exponents(in, terms, n), terms);
        if (plan->window.slices && !k->add_sliced(total, in, terms, n, plan->window, ahead))
            plan->window.slices = 0;
    }
    if (!plan->window.slices) k->add_direct(total, in, terms, n, ahead);
    plan->life--;
}

static void add_terms(rill_wide *total, rill_sum_plan *plan, const void *in, rill_terms terms,
                      size_t n, rill_ahead *ahead) {
    const rill_kernel_table *const k = rill_kernels();
    if (total->special & RILL_WIDE_NAN) return;
    if (terms == RILL_TERMS_F64 && add_quickly(k, total, plan, in, NULL, n, NULL, ahead)) return;
    add_surely(k, total, plan, in, terms, n, ahead);
}

void rill_exact_add_rows(rill_exact *sum, const double *in, size_t n, const rill_rows *rows,
                         rill_ahead *ahead) {
    const rill_kernel_table *const k = rill_kernels();
    if (sum->total.special & RILL_WIDE_NAN) return;
    if (add_quickly(k, &sum->total, &sum->plan, in, NULL, n, rows, ahead)) return;
    _Alignas(RILL_CACHE_LINE) double packed[RILL_KERNEL_MAX];
    for (size_t done = 0, count = rows->first;; count = rill_least(rows->length, n - done)) {
        memcpy(packed + done, in, count * sizeof *in);
        if ((done += count) == n) break;
        in += (ptrdiff_t)count + rows->gap;
    }
    add_surely(k, &sum->total, &sum->plan, packed, RILL_TERMS_F64, n, ahead);
}

void rill_exact_add(rill_exact *sum, const void *in, rill_kind kind, size_t n, rill_ahead *ahead) {
    if (rill_is_integer(kind)) {
        const rill_int128 part = rill_kernels()->sum_integers(in, kind, n, NULL, ahead);
        rill_wide_add_scaled(&sum->total, part, 0);
        return;
    }
    const rill_terms terms = kind == RILL_F64 ? RILL_TERMS_F64 : RILL_TERMS_F32;
    add_terms(&sum->total, &sum->plan, in, terms, n, ahead);
}

void rill_exact_add_squares(rill_exact *sum, const void *in, rill_kind kind, size_t n,
                            rill_ahead *ahead) {
    if (kind == RILL_F64)
        rill_exact_add_products(sum, in, in, n, ahead);
    else if (kind == RILL_F32)
        add_terms(&sum->total, &sum->plan, in, RILL_TERMS_F32_SQUARED, n, ahead);
    else
        (void)rill_kernels()->sum_integers(in, kind, n, &sum->total, ahead);
}

static void add_some_products(rill_exact *sum, const double *x, const double *y, size_t n,
                              rill_ahead *ahead) {
    _Alignas(RILL_CACHE_LINE) double high[PRODUCTS_AT_ONCE];
    _Alignas(RILL_CACHE_LINE) double low[PRODUCTS_AT_ONCE];
    rill_ahead share = rill_ahead_share(ahead, 3);
    if (!rill_kernels()->split_products(x, y, n, high, low, &share)) {
        for (size_t i = 0; i < n; i++) rill_wide_add_product(&sum->total, x[i], y[i]);
        return;
    }
    share = rill_ahead_share(ahead, 2);
    add_terms(&sum->total, &sum->plan, high, RILL_TERMS_F64, n, &share);
    add_terms(&sum->total, &sum->error_plan, low, RILL_TERMS_F64, n, ahead);
}

void rill_exact_add_products(rill_exact *sum, const double *x, const double *y, size_t n,
                             rill_ahead *ahead) {
    if (sum->total.special & RILL_WIDE_NAN) return;
    if (add_quickly(rill_kernels(), &sum->total, &sum->plan, x, y, n, NULL, ahead)) return;
    for (size_t i = 0; i < n && !(sum->total.special & RILL_WIDE_NAN); i += PRODUCTS_AT_ONCE) {
        rill_ahead share = rill_ahead_share(ahead, rill_divide_up(n - i, PRODUCTS_AT_ONCE));
        add_some_products(sum, x + i, y + i, rill_least(n - i, PRODUCTS_AT_ONCE), &share);
    }
}
