/* A filter that passes its mask on. What it dropped must reach no body and no result. */
#include "base/arith.h"
#include "kernels/key.h"
#include "tests/numeric/oracle.h"
#include "tests/support/scenario.h"

#include <math.h>
#include <stdlib.h>

enum { N = 20000 };

/* Of 16, so that some keep the mask at once, some once it is timed, and some compress. */
static const uint64_t densities[] = {0, 1, 8, 15, 16};
#define FOR_DENSITIES(d) \
    for (const uint64_t *d = densities; (d) < densities + RILL_LENGTH(densities); (d)++)

typedef const double *reference;
typedef atomic_int *counter;

/* clang-format off */
RILL_PREDICATE(points, reference, p) { return p != NULL; }
RILL_MAPPER(pointed, reference, double, p) { return *p; }
RILL_PREDICATE(divides, int32_t, x) { return x != 0; }
RILL_MAPPER(quotient, int32_t, int64_t, x) { return 720720 / x; }
RILL_PREDICATE(positive, double, x) { return x > 0; }
RILL_MAPPER(inverse, double, double, x) { return RILL_REQUIRE(x > 0) ? 1 / x : 0; }
RILL_MAPPER(at_most_one, double, double, x) { return RILL_REQUIRE(x <= 1) ? x : 0; }
RILL_MAPPER(negated, double, double, x) { return -x; }
RILL_MAPPER_WITH(counted, double, double, x, counter, calls) { ++**calls; return x; }
/* clang-format on */

TEST(null_pointers_and_zero_divisors_stay_behind_a_filter) {
    static reference pointers[N];
    static int32_t divisors[N];
    static const double three = 3;
    uint64_t seed = 41;
    FOR_DENSITIES(d) {
        int64_t kept = 0, quotients = 0;
        for (size_t i = 0; i < N; i++) {
            const bool keeps = random_below(&seed, 16) < *d;
            pointers[i] = keeps ? &three : NULL;
            divisors[i] = keeps ? 1 + (int32_t)(i % 13) : 0;
            kept += keeps;
            quotients += keeps ? 720720 / divisors[i] : 0;
        }
        FOR_ISAS(isa) FOR_THREADS(t) {
            double sum;
            int64_t total;
            rill_stream s = rill_of(pointers, N, RILL_TYPE(reference));
            rill_map(rill_filter(on_threads(&s, t), points, NULL), pointed, NULL);
            CHECK_OK(rill_sum_f64(&s, &sum));
            CHECK_BITS(sum, 3 * (double)kept);
            s = rill_of_i32(divisors, N);
            rill_map(rill_filter(on_threads(&s, t), divides, NULL), quotient, NULL);
            CHECK_OK(rill_sum_i64(&s, &total));
            CHECK_INT(total, quotients);
        }
    }
}

static double values[N];

/* Powers of two from 1/8 to 1, among numbers that would spoil any result. Returns their count. */
static size_t fill_values(uint64_t *seed, uint64_t density, double *sum_of_inverses) {
    static const double poisons[] = {NAN, -INFINITY, 0, -1e300};
    size_t kept = 0;
    *sum_of_inverses = 0;
    for (size_t i = 0; i < N; i++) {
        const bool keeps = random_below(seed, 16) < density;
        values[i] = keeps ? 1.0 / (1 << i % 4) : poisons[random_below(seed, 4)];
        *sum_of_inverses += keeps ? 1 / values[i] : 0;
        kept += keeps;
    }
    return kept;
}

static rill_stream *kept_values(rill_stream *s, int threads) {
    *s = rill_of_f64(values, N);
    return rill_filter(on_threads(s, threads), positive, NULL);
}

TEST(a_body_runs_once_for_each_kept_element) {
    uint64_t seed = 42;
    FOR_DENSITIES(d) {
        double want, sum;
        const size_t kept = fill_values(&seed, *d, &want);
        FOR_ISAS(isa) FOR_THREADS(t) {
            atomic_int calls = 0;
            const counter context = &calls;
            rill_stream s;
            rill_map(rill_map(kept_values(&s, t), inverse, NULL), counted, &context);
            CHECK_OK(rill_sum_f64(&s, &sum));
            CHECK_BITS(sum, want);
            CHECK_INT(calls, kept);
        }
    }
}

TEST(dropped_numbers_change_no_result) {
    uint64_t seed = 43;
    FOR_DENSITIES(d) {
        double inverses, got;
        const size_t kept = fill_values(&seed, *d, &inverses);
        FOR_ISAS(isa) {
            rill_stream s;
            uint64_t count;
            CHECK_OK(rill_count(kept_values(&s, 0), &count));
            CHECK_INT(count, kept);
            if (!kept) {
                CHECK_FAILS(rill_mean(kept_values(&s, 0), &got), RILL_ERR_EMPTY, "empty");
                continue;
            }
            CHECK_OK(rill_mean(rill_map(kept_values(&s, 0), inverse, NULL), &got));
            CHECK_BITS(got, inverses / (double)kept);
            CHECK_OK(rill_min(kept_values(&s, 0), &got, sizeof got));
            CHECK_BITS(got, 0.125);
            /* The zeros that a masked map leaves are above all that it made. */
            CHECK_OK(rill_max(rill_map(kept_values(&s, 0), negated, NULL), &got, sizeof got));
            CHECK_BITS(got, -0.125);
        }
    }
}

TEST(a_kept_element_still_fails_its_body) {
    double sum;
    rill_stream s;
    (void)fill_values(&(uint64_t){44}, 15, &sum);
    values[700] = 2;
    CHECK_FAILS(rill_sum_f64(rill_map(kept_values(&s, 0), at_most_one, NULL), &sum),
                RILL_ERR_CALLBACK, "map (stage 2): RILL_REQUIRE failed in at_most_one");
}

static size_t masked_calls;

static rill_status spying(const void *ctx, const void *in, size_t groups, const uint8_t *mask,
                          void *out) {
    masked_calls++;
    return negated->private_masked(ctx, in, groups, mask, out);
}

/* Without this, the tests above might all pass by compressing. */
TEST(the_mask_is_passed_on_unless_few_are_kept) {
    rill_mapper spy = *negated;
    spy.private_masked = spying;
    FOR_ISAS(isa) FOR_DENSITIES(d) {
        double sum;
        rill_stream s;
        (void)fill_values(&(uint64_t){45}, *d, &sum);
        masked_calls = 0;
        CHECK_OK(rill_sum_f64(rill_map(kept_values(&s, 0), &spy, NULL), &sum));
        const bool has_loop = isa != RILL_ISA_PORTABLE || !negated->batch[RILL_ISA_AVX2];
        CHECK_INT(masked_calls > 0, has_loop && (*d == 8 || *d == 15));
    }
}

TEST(every_kind_is_summed_and_bounded_under_a_mask) {
    uint64_t seed = 46;
    FOR_KINDS(kind) {
        const size_t n = 1500 + (size_t)kind;
        const rill_type type = rill_numeric_type(kind);
        void *const data = random_numbers(&seed, kind, n);
        rill_array kept;
        rill_stream s = rill_of(data, n, type);
        rill_summary all;
        CHECK_OK(rill_summarize(&s, &all));
        const double low = all.min / 2 + all.mean / 2;
        s = rill_of(data, n, type);
        CHECK_OK(rill_to_array(rill_drop_fill(rill_keep_range(&s, low, INFINITY), all.max), &kept));
        const rill_summary want = kept.count ? oracle_summary(kept.data, kind, kept.count) : all;
        FOR_ISAS(isa) {
            double sum, least = 0;
            s = rill_of(data, n, type);
            CHECK_OK(
                rill_sum_f64(rill_drop_fill(rill_keep_range(&s, low, INFINITY), all.max), &sum));
            CHECK_BITS(sum, kept.count ? want.sum : 0);
            if (!kept.count) continue;
            s = rill_of(data, n, type);
            CHECK_OK(rill_min(rill_drop_fill(rill_keep_range(&s, low, INFINITY), all.max), &least,
                              type.size));
            CHECK_INT(rill_key_at(&least, kind, 0), rill_key_at(kept.data, kind, want.argmin));
        }
        rill_array_free(&kept);
        free(data);
    }
}

static double inverses;

static rill_status half_kept(int threads) {
    double sum;
    rill_stream s;
    rill_grain(rill_map(kept_values(&s, threads), inverse, NULL), 4096);
    const rill_status status = rill_sum_f64(&s, &sum);
    if (!status) CHECK_BITS(sum, inverses);
    return status;
}

TEST(any_allocation_behind_a_mask_may_fail) {
    (void)fill_values(&(uint64_t){47}, 8, &inverses);
    fail_each_allocation(half_kept);
}
