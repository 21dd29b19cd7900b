/* The public exact accumulator: a rill_exact behind a few terms that wait to be added together. */
#include "base/fpenv.h"
#include "kernels/exact.h"

#include <rill/loop.h>

#include <math.h>
#include <string.h>

_Static_assert(sizeof(rill_exact) <= sizeof((rill_total *)NULL)->private_rest, "a total has room");
_Static_assert(offsetof(rill_total, private_rest) % _Alignof(rill_exact) == 0, "and is aligned");

/* Fewer terms are not worth a vector kernel and its floating-point environment. */
enum { FEW = 8 };

static rill_exact *exact_of(rill_total *total) {
    return (rill_exact *)(void *)total->private_rest;
}

/* These calls have no status, so terms that cannot be read make the total NaN. */
static inline bool refuses(rill_total *total, bool null_terms, size_t n) {
    if (total && !(null_terms && n) && n <= PTRDIFF_MAX / sizeof(double)) return false;
    if (total) rill_wide_add_double(&exact_of(total)->total, NAN);
    if (!total || null_terms)
        (void)rill_fail(RILL_ERR_ARGUMENT, "%s null", total ? "the terms are" : "the total is");
    else
        (void)rill_fail(RILL_ERR_LIMIT, "%zu terms do not fit in memory", n);
    return true;
}

void rill_total_add_array(rill_total *total, const double *x, size_t n) {
    if (refuses(total, !x, n)) return;
    rill_exact *const sum = exact_of(total);
    if (n < FEW) {
        for (size_t i = 0; i < n; i++) rill_wide_add_double(&sum->total, x[i]);
        return;
    }
    rill_fpenv saved;
    rill_fpenv_enter(&saved);
    for (size_t i = 0; i < n; i += RILL_KERNEL_MAX) {
        const size_t count = rill_least(n - i, RILL_KERNEL_MAX);
        rill_ahead ahead;
        rill_ahead_reset(&ahead);
        if (n >= RILL_KERNEL_MAX) rill_ahead_note(&ahead, (uintptr_t)(x + i), count * sizeof *x);
        rill_exact_add(sum, x + i, RILL_F64, count, &ahead);
    }
    rill_fpenv_leave(&saved);
}

void rill_total_add_products(rill_total *total, const double *x, const double *y, size_t n) {
    /* A smaller step spreads the prefetching over all of the arithmetic. */
    enum { STEP = RILL_KERNEL_MAX / 2 };
    if (refuses(total, !x || !y, n)) return;
    if (n < FEW) {
        for (size_t i = 0; i < n; i++) rill_total_add_product(total, x[i], y[i]);
        return;
    }
    rill_fpenv saved;
    rill_fpenv_enter(&saved);
    for (size_t i = 0; i < n; i += STEP) {
        const size_t count = rill_least(n - i, STEP);
        rill_ahead ahead;
        rill_ahead_reset(&ahead);
        if (n >= STEP) {
            rill_ahead_note(&ahead, (uintptr_t)(x + i), count * sizeof *x);
            rill_ahead_note(&ahead, (uintptr_t)(y + i), count * sizeof *y);
        }
        rill_exact_add_products(exact_of(total), x + i, y + i, count, &ahead);
    }
    rill_fpenv_leave(&saved);
}

void rill_total_add_product(rill_total *total, double x, double y) {
    if (refuses(total, false, 1)) return;
    rill_wide_add_product(&exact_of(total)->total, x, y);
}

/* A copy, so that reading a total never changes it. */
static void settle(rill_total *copy, const rill_total *total) {
    memcpy(copy->private_rest, total->private_rest, sizeof(rill_exact));
    rill_total_add_array(copy, total->private_held, total->private_count);
}

void rill_total_merge(rill_total *total, const rill_total *other) {
    if (refuses(total, !other, 1)) return;
    rill_total settled;
    settle(&settled, other);
    rill_wide_merge(&exact_of(total)->total, &exact_of(&settled)->total);
}

double rill_total_round(const rill_total *total) {
    if (!total) {
        (void)rill_fail(RILL_ERR_ARGUMENT, "the total is null");
        return NAN;
    }
    rill_total settled;
    settle(&settled, total);
    return rill_wide_round(&exact_of(&settled)->total);
}
