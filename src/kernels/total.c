/* The public exact accumulator: a rill_exact, behind terms and products that wait to be added to it
 * together. */
#include "kernels/total.h"

#include "base/fpenv.h"

#include <math.h>

enum {
    /* Fewer terms are not worth a vector kernel and its floating-point environment. */
    FEW = 8,
    HELD_PAIRS = 24
};

/* The factors of single products, which wait as single terms do. */
typedef struct pairs {
    uint64_t count;
    double x[HELD_PAIRS];
    double y[HELD_PAIRS];
} pairs;

typedef struct rest {
    rill_exact sum;
    pairs held;
} rest;

_Static_assert(sizeof(rest) <= sizeof((rill_total *)NULL)->private_rest, "a total has room");
_Static_assert(offsetof(rill_total, private_rest) % _Alignof(rest) == 0, "and is aligned");

static rest *rest_of(rill_total *total) {
    return (rest *)(void *)total->private_rest;
}

static const rest *rest_in(const rill_total *total) {
    return (const rest *)(const void *)total->private_rest;
}

rill_wide *rill_total_wide(rill_total *total) {
    return &rest_of(total)->sum.total;
}

/* These calls have no status, so terms that cannot be read make the total NaN. */
static inline bool refuses(rill_total *total, bool null_terms, size_t n) {
    if (total && !(null_terms && n) && n <= PTRDIFF_MAX / sizeof(double)) return false;
    if (total) rill_wide_add_double(rill_total_wide(total), NAN);
    if (!total || null_terms)
        (void)rill_fail(RILL_ERR_ARGUMENT, "%s null", total ? "the terms are" : "the total is");
    else
        (void)rill_fail(RILL_ERR_LIMIT, "%zu terms do not fit in memory", n);
    return true;
}

static void add_terms(rill_exact *sum, const double *x, size_t n) {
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

void rill_total_add_array(rill_total *total, const double *x, size_t n) {
    if (!refuses(total, !x, n)) add_terms(&rest_of(total)->sum, x, n);
}

static void add_products(rill_exact *sum, const double *x, const double *y, size_t n) {
    /* A smaller step spreads the prefetching over all of the arithmetic. */
    enum { STEP = RILL_KERNEL_MAX / 2 };
    if (n < FEW) {
        for (size_t i = 0; i < n; i++) rill_wide_add_product(&sum->total, x[i], y[i]);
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
        rill_exact_add_products(sum, x + i, y + i, count, &ahead);
    }
    rill_fpenv_leave(&saved);
}

static inline void hold(rest *r, double x, double y) {
    pairs *const p = &r->held;
    p->x[p->count] = x;
    p->y[p->count] = y;
    if (++p->count < HELD_PAIRS) return;
    p->count = 0;
    add_products(&r->sum, p->x, p->y, HELD_PAIRS);
}

void rill_total_add_product(rill_total *total, double x, double y) {
    if (!refuses(total, false, 1)) hold(rest_of(total), x, y);
}

void rill_total_add_products(rill_total *total, const double *x, const double *y, size_t n) {
    if (refuses(total, !x || !y, n)) return;
    if (n >= FEW)
        add_products(&rest_of(total)->sum, x, y, n);
    else
        for (size_t i = 0; i < n; i++) hold(rest_of(total), x[i], y[i]);
}

static void add_waiting(rill_exact *sum, const rill_total *total) {
    const pairs *const p = &rest_in(total)->held;
    add_terms(sum, total->private_held, total->private_count);
    add_products(sum, p->x, p->y, p->count);
}

const rill_wide *rill_total_value(const rill_total *total, rill_exact *room) {
    const rest *const r = rest_in(total);
    if (!total->private_count && !r->held.count) return &r->sum.total;
    *room = r->sum;
    add_waiting(room, total);
    return &room->total;
}

void rill_total_merge(rill_total *total, const rill_total *other) {
    if (refuses(total, !other, 1)) return;
    rill_wide_merge(rill_total_wide(total), &rest_in(other)->sum.total);
    add_waiting(&rest_of(total)->sum, other);
}

double rill_total_round(const rill_total *total) {
    if (!total) {
        (void)rill_fail(RILL_ERR_ARGUMENT, "the total is null");
        return NAN;
    }
    rill_exact room;
    return rill_wide_round(rill_total_value(total, &room));
}
