/* Small sums that share a scale, against wide ones. Whole totals are compared, not rounded ones. */
#include "base/arith.h"
#include "kernels/kernels.h"
#include "kernels/small_sum.h"
#include "tests/sort/model.h"
#include "tests/support/scenario.h"

#include <math.h>

enum { SUMS = 5, N = 300 };

static rill_small_sum sums[SUMS];
static rill_wide negated[SUMS];
static double terms[N];
static uint32_t ids[N];

static void add(size_t n) {
    rill_ahead none = {0};
    CHECK_OK(rill_small_scatter((rill_small_targets){sums, sizeof *sums, ids}, terms, RILL_F64, n,
                                &none));
    for (size_t i = 0; i < n; i++)
        rill_kernels()->add_direct(negated + ids[i], &(double){-terms[i]}, RILL_TERMS_F64, 1,
                                   &none);
}

static void add_one(uint32_t id, double term) {
    ids[0] = id;
    terms[0] = term;
    add(1);
}

static void add_many(size_t n, double term) {
    for (size_t i = 0; i < n; i++) {
        ids[i] = (uint32_t)(i % SUMS);
        terms[i] = term;
    }
    add(n);
}

static void check_and_clear(void) {
    for (size_t i = 0; i < SUMS; i++) {
        rill_small_widen(sums + i, negated + i);
        CHECK(rill_wide_round(negated + i) == 0);
        rill_small_free(sums + i);
        sums[i] = (rill_small_sum){0};
        negated[i] = (rill_wide){0};
    }
}

/* The last sum is not among those whose scale is taken, and may be too fine or too large for it. */
TEST(terms_and_totals_may_lie_anywhere_around_a_shared_scale) {
    static const int firsts[] = {-1074, -984, -983, -982, 0, 999, 1000, 1001};
    const double full = 0x1.fffffffffffffp0;
    FOR_ISAS(isa) for (size_t f = 0; f < RILL_LENGTH(firsts); f++) {
        for (int away = -100; away <= 45 && firsts[f] + away <= 1023; away++) {
            const double other = ldexp(away % 2 ? full : -full, firsts[f] + away);
            const size_t n = N - (size_t)(away + 100) % 9;
            add_one(0, ldexp(1, firsts[f]));
            add_many(n, other);
            check_and_clear();
            add_one(0, ldexp(1, firsts[f]));
            add_one(SUMS - 1, other);
            add_many(n, ldexp(full, firsts[f]));
            add_many(n, -0.0);
            check_and_clear();
        }
    }
}

TEST(a_window_may_overflow_at_a_shared_scale) {
    FOR_ISAS(isa) for (int sign = -1; sign <= 1; sign += 2) {
        add_one(0, 1);
        for (int round = 0; round < 100; round++) add_many(N, sign * 0x1.fffffffffffffp23);
        check_and_clear();
    }
}

TEST(infinity_fits_no_shared_scale) {
    FOR_ISAS(isa) for (int first = 990; first <= 1023; first++) {
        add_one(0, ldexp(1, first));
        add_many(N, INFINITY);
        for (size_t i = 0; i < SUMS; i++) {
            CHECK(sums[i].special == RILL_WIDE_PLUS_INF);
            sums[i].special = 0;
            negated[i].special = 0;
        }
        check_and_clear();
    }
}

/* The widest terms fill a level within a few thousand, and alike ones bring the windows back. */
TEST(terms_may_lie_any_distance_apart) {
    static const int spans[] = {70, 100, 300, 2097};
    uint64_t seed = 1;
    FOR_ISAS(isa) for (size_t s = 0; s < RILL_LENGTH(spans); s++) {
        const int lowest = -1074 + (int)random_below(&seed, (uint64_t)(2098 - spans[s]));
        for (int round = 0; round < 20; round++) {
            for (size_t i = 0; i < N; i++) {
                const int away = round % 8 == 7 ? 0 : (int)random_below(&seed, (uint64_t)spans[s]);
                ids[i] = (uint32_t)random_below(&seed, SUMS);
                terms[i] = ldexp(2 * random_unit(&seed) - 1, lowest + away);
            }
            add(N);
        }
        for (int round = 0; round < 100; round++) {
            add_many(N - 1, (s % 2 ? 1 : -1) * 0x1.fffffffffffffp115);
            terms[0] = 0x1p-200;
            add(N - 1);
        }
        CHECK_OK(rill_small_merge(sums, sums + 1));
        rill_wide_merge(negated, negated + 1);
        check_and_clear();
    }
}

TEST(a_few_decades_need_no_wide_number) {
    uint64_t seed = 2;
    for (size_t i = 0; i < N; i++) {
        ids[i] = 0;
        terms[i] = ldexp(1 + random_unit(&seed), (int)random_below(&seed, 100));
    }
    add(N);
    CHECK(sums[0].spilled && !sums[0].spilled->wide && sums[0].spilled->count <= 5);
    check_and_clear();
}
