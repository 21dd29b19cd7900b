/* The public exact accumulator: a rill_exact, behind terms and products that wait to be added to it
 * together. */
#include "kernels/total.h"

#include "base/fpenv.h"

#include <math.h>
#include <string.h>

enum {
    /* Fewer terms are not worth a vector kernel and its floating-point environment. */
    FEW = 8,
    BIN_BITS = 8,
    BINS = (sizeof((rill_total *)NULL)->private_rest - sizeof(rill_exact) - sizeof(uint64_t)) / 16,
    /* A product has 106 bits and is shifted by less than BIN_BITS, which leaves 14 spare. */
    BIN_CAPACITY = 1 << 14,
    /* What a product that misses the bins counts for, so that they follow data that drifts. */
    MISS = 256,
    /* A product's unit is 2^(place + LOWEST_PLACE), where its place is the sum of the exponent
     * fields of its factors. */
    LOWEST_PLACE = -2 * 1075
};

typedef rill_int128 bin __attribute__((aligned(8)));

/* Single products, added as integers in bins by their exponents. */
typedef struct products {
    int32_t first; /* the place of the first bin's unit */
    int32_t room;  /* how many more they can take. If this is 0, they are empty */
    bin bins[BINS];
} products;

typedef struct rest {
    rill_exact sum;
    products products;
} rest;

_Static_assert(sizeof(rest) <= sizeof((rill_total *)NULL)->private_rest && BINS >= 12,
               "a total has room");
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
        rill_exact_add_products(&rest_of(total)->sum, x + i, y + i, count, &ahead);
    }
    rill_fpenv_leave(&saved);
}

static void add_bins(rill_wide *sum, const products *p) {
    for (int32_t i = 0; p->room && i < BINS; i++)
        if (p->bins[i])
            rill_wide_add_scaled(sum, p->bins[i], LOWEST_PLACE + p->first + i * BIN_BITS);
}

static inline uint64_t bits_of(double x) {
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

static inline uint32_t exponent_field(double x) {
    return (uint32_t)(bits_of(x) << 1 >> 53);
}

static inline bool is_normal(double x) {
    return exponent_field(x) - 1 < 0x7fe;
}

static inline int64_t mantissa_of(double x) {
    return (int64_t)((bits_of(x) << 11 | (uint64_t)1 << 63) >> 11);
}

/* Adds a product that the bins cannot take. If they are full, they start afresh around it. */
__attribute__((noinline)) static void add_past_bins(rill_total *total, double x, double y) {
    if (refuses(total, false, 1)) return;
    rest *const r = rest_of(total);
    rill_wide_add_product(&r->sum.total, x, y);
    if (!is_normal(x) || !is_normal(y)) return;
    if (r->products.room > MISS) {
        r->products.room -= MISS;
        return;
    }
    add_bins(&r->sum.total, &r->products);
    /* Data strays further below its usual size than above it. */
    const int32_t below = BINS * BIN_BITS * 5 / 8;
    r->products = (products){.first = (int32_t)(exponent_field(x) + exponent_field(y)) - below,
                             .room = BIN_CAPACITY};
}

void rill_total_add_product(rill_total *total, double x, double y) {
    if (total && is_normal(x) && is_normal(y)) {
        products *const p = &rest_of(total)->products;
        const uint32_t place = exponent_field(x) + exponent_field(y) - (uint32_t)p->first;
        if (place < BINS * BIN_BITS && p->room > 1) {
            const int64_t sign = (int64_t)(bits_of(x) ^ bits_of(y)) >> 63;
            p->bins[place / BIN_BITS] += (rill_int128)(mantissa_of(x) << place % BIN_BITS) *
                                         ((mantissa_of(y) ^ sign) - sign);
            p->room--;
            return;
        }
    }
    add_past_bins(total, x, y);
}

static void add_waiting(rill_exact *sum, const rill_total *total) {
    add_terms(sum, total->private_held, total->private_count);
    add_bins(&sum->total, &rest_in(total)->products);
}

const rill_wide *rill_total_value(const rill_total *total, rill_exact *room) {
    const rest *const r = rest_in(total);
    if (!total->private_count && !r->products.room) return &r->sum.total;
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
