/* Every form of the kernels, against plain loops, the portable form or rational arithmetic. */
#include "kernels/exact.h"
#include "kernels/key.h"
#include "tests/numeric/oracle.h"

#include <math.h>
#include <stdlib.h>

/* Every short length, and then some up to the longest. */
#define FOR_LENGTHS(n) for (size_t n = 1; (n) <= RILL_KERNEL_MAX; (n) += (n) < 136 ? 1 : 111)

static rill_ahead nothing;

static void check_selection(uint64_t *seed, size_t size, size_t n) {
    static uint8_t mask[RILL_KERNEL_MAX + 64];
    static uint8_t out[RILL_KERNEL_MAX * 40 + 64];
    static uint64_t offsets[RILL_KERNEL_MAX + 8];
    uint8_t *const in = random_numbers(seed, RILL_U8, n * size);
    const uint64_t density = random_below(seed, 5);
    for (size_t i = 0; i < sizeof mask; i++)
        mask[i] = random_below(seed, 4) < density ? (uint8_t)(1 + random_below(seed, 255)) : 0;
    FOR_ISAS(isa) {
        const size_t copied = rill_kernels()->compress(in, size, mask, n, out, &nothing);
        const size_t listed = rill_kernels()->kept_offsets(mask, n, offsets);
        size_t kept = 0;
        bool same = true;
        for (size_t i = 0; i < n; i++) {
            if (!mask[i]) continue;
            same &= offsets[kept] == i && memcmp(out + kept * size, in + i * size, size) == 0;
            kept++;
        }
        CHECK_THAT(same, "form %d, %zu elements of %zu bytes", isa, n, size);
        CHECK_INT(copied, kept);
        CHECK_INT(listed, kept);
        CHECK_INT(rill_kernels()->count_kept(mask, n), kept);
    }
    free(in);
}

TEST(selection_keeps_what_the_mask_says) {
    static const size_t sizes[] = {1, 2, 3, 4, 8, 16, 24, 32, 40};
    uint64_t seed = 1;
    for (size_t s = 0; s < RILL_LENGTH(sizes); s++) {
        FOR_LENGTHS(n) check_selection(&seed, sizes[s], n);
    }
}

static void put(void *data, rill_kind kind, size_t i, double x) {
    if (kind == RILL_F32)
        ((float *)data)[i] = (float)x;
    else
        ((double *)data)[i] = x;
}

static void check_nan_mask(uint64_t *seed, rill_kind kind, size_t n) {
    uint8_t mask[RILL_KERNEL_MAX + 64];
    void *const in = random_numbers(seed, kind, n);
    const size_t at = random_below(seed, n);
    FOR_ISAS(isa) {
        put(in, kind, at, -INFINITY);
        CHECK(rill_kernels()->mask_not_nan(in, kind, n, mask, &nothing));
        put(in, kind, at, n % 2 ? NAN : -NAN);
        if (!CHECK(!rill_kernels()->mask_not_nan(in, kind, n, mask, &nothing))) continue;
        CHECK_INT(mask[at], 0);
        CHECK_INT(rill_kernels()->count_kept(mask, n), n - 1);
    }
    free(in);
}

TEST(one_nan_is_found_anywhere) {
    uint64_t seed = 2;
    FOR_LENGTHS(n) {
        check_nan_mask(&seed, RILL_F32, n);
        check_nan_mask(&seed, RILL_F64, n);
    }
}

static void check_batch(uint64_t *seed, rill_kind kind, size_t n) {
    void *const in = random_numbers(seed, kind, n);
    const rill_summary want = oracle_summary(in, kind, n);
    FOR_ISAS(isa) {
        const rill_kernel_table *const k = rill_kernels();
        const rill_bounds keys = k->key_bounds(in, kind, n, &nothing);
        CHECK_INT(k->find_key(in, kind, 0, n, keys.least), want.argmin);
        CHECK_INT(k->find_key(in, kind, 0, n, keys.greatest), want.argmax);
        rill_exact sum = {0};
        rill_exact squares = {0};
        rill_exact_add(&sum, in, kind, n, &nothing);
        rill_exact_add_squares(&squares, in, kind, n, &nothing);
        CHECK_BITS(rill_wide_round(&sum.total), want.sum);
        CHECK_BITS(rill_wide_comoment(&squares.total, &sum.total, &sum.total, n, n), want.variance);
    }
    free(in);
}

TEST(batches_of_every_length_are_exact) {
    uint64_t seed = 3;
    FOR_KINDS(kind) {
        FOR_LENGTHS(n) check_batch(&seed, kind, n);
    }
}

/* Rounding would hide a lost low bit, so the terms are taken away again, one at a time. */
static void check_nothing_lost(const double *x, const double *y, size_t n) {
    rill_wide one = {0};
    rill_wide_add_double(&one, 0x1p1023);
    FOR_ISAS(isa) {
        rill_exact sum = {0};
        rill_exact dot = {0};
        for (size_t i = 0; i < n; i += 500) {
            rill_exact_add(&sum, x + i, RILL_F64, rill_least(n - i, 500), &nothing);
            rill_exact_add_products(&dot, x + i, y + i, rill_least(n - i, 500), &nothing);
        }
        for (size_t i = 0; i < n; i++) {
            rill_wide_add_double(&sum.total, -x[i]);
            rill_wide_add_product(&dot.total, -x[i], y[i]);
        }
        CHECK_BITS(rill_wide_round(&sum.total), 0.0);
        CHECK_BITS(rill_wide_round(&dot.total), 0.0);
        /* Scaled up, to show what lies below the least double. */
        CHECK_BITS(rill_wide_comoment(&sum.total, &dot.total, &one, 1, 1), 0.0);
    }
}

TEST(sums_and_products_lose_no_bit) {
    uint64_t seed = 4;
    for (int round = 0; round < 300; round++) {
        const size_t n = 1 + random_below(&seed, 6000);
        double *const x = random_numbers(&seed, RILL_F64, n);
        double *const y = random_numbers(&seed, RILL_F64, n);
        check_nothing_lost(x, y, n);
        free(x);
        free(y);
    }
}

TEST(a_window_takes_its_edges_and_refuses_what_lies_beyond) {
    static const double inside[] = {-0x1p51, 0x1p51 - 1, 0x1p-51, -0.0};
    static const double outside[] = {0x1p51, -0x1p52, 0x1p-52, 0x1p-1074, INFINITY, NAN};
    static double x[RILL_KERNEL_MAX];
    const rill_window window = {0, 2};
    FOR_ISAS(isa) {
        for (size_t k = 0; k < RILL_LENGTH(inside); k++) {
            rill_wide sum = {0};
            for (size_t i = 0; i < RILL_KERNEL_MAX; i++) x[i] = inside[k];
            CHECK(rill_kernels()->add_sliced(&sum, x, RILL_TERMS_F64, 1024, window, &nothing));
            CHECK_BITS(rill_wide_round(&sum), inside[k] * 1024 + 0.0);
        }
        for (size_t k = 0; k < RILL_LENGTH(outside); k++) {
            rill_wide sum = {0};
            x[10] = outside[k];
            CHECK(!rill_kernels()->add_sliced(&sum, x, RILL_TERMS_F64, 11, window, &nothing));
            CHECK_BITS(rill_wide_round(&sum), 0.0);
        }
    }
}

/* Adds the terms or their squares by the quick way alone. If it accepts them, it must be exact. */
static bool quickly_exact(const double *x, bool squared, size_t n, int32_t unit) {
    const rill_kernel_table *const k = rill_kernels();
    rill_wide sum = {0};
    const bool accepted = squared ? k->add_products_quickly(&sum, x, x, n, unit, &nothing)
                                  : k->add_quickly(&sum, x, n, unit, &nothing);
    for (size_t i = 0; accepted && i < n; i++)
        rill_wide_add_product(&sum, -x[i], squared ? x[i] : 1);
    CHECK_BITS(rill_wide_round(&sum), 0.0);
    return accepted;
}

static void check_quick_way(uint64_t *seed, bool squared, size_t n) {
    static const double spoilers[] = {0x1p-200, 0x1p200, 0x1p-1074, INFINITY, -INFINITY, NAN};
    static double x[RILL_KERNEL_MAX];
    for (size_t i = 0; i < n; i++) x[i] = (double)((int64_t)random_bits(seed) >> 10) * 0x1p-53;
    CHECK(quickly_exact(x, squared, n, -43));
    const size_t at = random_below(seed, n);
    const double was = x[at];
    x[at] = spoilers[n % RILL_LENGTH(spoilers)];
    CHECK(!quickly_exact(x, squared, n, -43));
    x[at] = was;
    /* Near the edge of what fits, either answer is right. */
    for (size_t i = 0; i < n; i++) x[i] = ldexp(x[i], -(int)random_below(seed, 1 + n % 50));
    for (int32_t unit = -70; unit < -20; unit += 3) (void)quickly_exact(x, squared, n, unit);
}

TEST(the_quick_way_is_exact_or_refuses) {
    uint64_t seed = 11;
    FOR_ISAS(isa) {
        FOR_LENGTHS(n) {
            if (rill_kernels()->add_quickly) check_quick_way(&seed, false, n);
            if (rill_kernels()->add_products_quickly) check_quick_way(&seed, true, n);
        }
    }
}
