#include "kernels/wide.h"
#include "tests/numeric/oracle.h"

#include <float.h>
#include <math.h>

static uint64_t random_divisor(uint64_t *seed) {
    return rill_most(1, random_bits(seed) >> random_below(seed, 64));
}

static void divide(mpq_t q, uint64_t by) {
    mpz_mul_ui(mpq_denref(q), mpq_denref(q), by);
    mpq_canonicalize(q);
}

/* Adds the same few products to both. */
static void fill(uint64_t *seed, rill_wide *w, mpq_t q) {
    mpq_t a;
    mpq_t b;
    mpq_inits(a, b, NULL);
    const uint64_t reach = random_below(seed, 1024);
    for (uint64_t i = random_below(seed, 4); i > 0; i--) {
        const double x = random_double(seed, 1023 - reach, 1023 + reach);
        const double y = random_double(seed, 1023 - reach, 1023 + reach);
        rill_wide_add_product(w, x, y);
        mpq_set_d(a, x);
        mpq_set_d(b, y);
        mpq_mul(a, a, b);
        mpq_add(q, q, a);
    }
    mpq_clears(a, b, NULL);
}

TEST(quotients_and_comoments_round_once) {
    uint64_t seed = 5;
    for (int round = 0; round < 10000; round++) {
        rill_wide w[3] = {{0}};
        mpq_t q[3];
        for (size_t i = 0; i < 3; i++) {
            mpq_init(q[i]);
            fill(&seed, &w[i], q[i]);
        }
        const uint64_t n = random_divisor(&seed);
        const uint64_t m = random_divisor(&seed);
        CHECK_BITS(rill_wide_round(&w[0]), oracle_round(q[0]));
        divide(q[1], n);
        CHECK_BITS(rill_wide_quotient(&w[1], n), oracle_round(q[1]));
        mpq_mul(q[1], q[1], q[2]);
        mpq_sub(q[0], q[0], q[1]);
        divide(q[0], m);
        CHECK_BITS(rill_wide_comoment(&w[0], &w[1], &w[2], n, m), oracle_round(q[0]));
        mpq_clears(q[0], q[1], q[2], NULL);
    }
}

TEST(carries_survive_the_largest_count) {
    static const double terms[] = {DBL_MAX, -DBL_MAX, 0.1, -0x1p-1074};
    for (size_t i = 0; i < RILL_LENGTH(terms); i++) {
        rill_wide sum = {0};
        rill_wide squares = {0};
        rill_wide_add_double(&sum, terms[i]);
        rill_wide_add_product(&squares, terms[i], terms[i]);
        for (int doublings = 1; doublings < 64; doublings++) {
            const uint64_t n = (uint64_t)1 << doublings;
            rill_wide_merge(&sum, &sum);
            rill_wide_merge(&squares, &squares);
            CHECK_BITS(rill_wide_quotient(&sum, n), terms[i]);
            CHECK_BITS(rill_wide_comoment(&squares, &sum, &sum, n, n - 1), 0.0);
        }
    }
}

TEST(products_with_infinities_follow_ieee) {
    static const double cases[][3] = {{INFINITY, -2, -INFINITY},
                                      {-INFINITY, -INFINITY, INFINITY},
                                      {0, INFINITY, NAN},
                                      {1, -NAN, NAN},
                                      {0x1p-1074, INFINITY, INFINITY}};
    for (size_t i = 0; i < RILL_LENGTH(cases); i++) {
        rill_wide w = {0};
        rill_wide_add_product(&w, cases[i][0], cases[i][1]);
        CHECK_BITS(rill_wide_round(&w), cases[i][2]);
    }
}
