/* Sources, filter and map. */
#include "base/isa.h"
#include "pipeline/chain.h"
#include "tests/support/scenario.h"

#include <math.h>
#include <stdlib.h>

RILL_PREDICATE_WITH(multiple_of, int64_t, x, int64_t, m) {
    return x % *m == 0;
}
RILL_MAPPER(tripled, int64_t, int64_t, x) {
    return 3 * x;
}
RILL_MAPPER(inverse, int64_t, int64_t, x) {
    return 1000000 / x;
}
RILL_PREDICATE(not_zero, int64_t, x) {
    return x != 0;
}

TEST(filter_and_map_match_a_plain_loop) {
    const int64_t sizes[] = {0, 1, 2, 63, 511, 512, 513, 5000, 300001};
    for (size_t k = 0; k < sizeof sizes / sizeof *sizes; k++)
        for (int64_t m = 1; m <= 1000; m *= 31) {
            int64_t want = 0;
            for (int64_t x = -7; x < sizes[k] - 7; x++) want += x % m ? 0 : 3 * x;
            FOR_THREADS(t) {
                int64_t got = -1;
                rill_batch_cap = t == 3 ? 3 : 0;
                rill_stream s = rill_range(-7, sizes[k] - 7);
                rill_map(rill_filter(on_threads(&s, t), multiple_of, &m), tripled, NULL);
                CHECK_OK(rill_sum_i64(&s, &got));
                CHECK_INT(got, want);
            }
        }
}

TEST(a_later_stage_never_sees_a_dropped_element) {
    int64_t total = -1;
    rill_stream s = rill_range_closed(-100, 100);
    CHECK_OK(rill_sum_i64(rill_map(rill_filter(&s, not_zero, NULL), inverse, NULL), &total));
    CHECK_INT(total, 0);
}

RILL_CONSUMER_WITH(append_to, int64_t, x, int64_t **, cursor) {
    *(**cursor)++ = x;
}

TEST(ranges_reach_both_ends_of_i64) {
    int64_t seen[4] = {0};
    int64_t *cursor = seen;
    int64_t **context = &cursor;
    rill_stream s = rill_range_closed(INT64_MAX - 2, INT64_MAX);
    CHECK_OK(rill_for_each(&s, append_to, &context));
    CHECK(cursor == seen + 3 && seen[0] == INT64_MAX - 2 && seen[2] == INT64_MAX);

    uint64_t n = 1;
    s = rill_range(INT64_MIN, -1);
    CHECK_OK(rill_count(&s, &n));
    CHECK_INT(n, INT64_MAX);
    s = rill_range(5, INT64_MIN);
    CHECK_OK(rill_count(&s, &n));
    CHECK_INT(n, 0);
    s = rill_range_closed(INT64_MIN, INT64_MAX);
    CHECK_FAILS(rill_count(&s, &n), RILL_ERR_LIMIT, "2^63");
}

typedef struct cell {
    _Alignas(128) double mass;
    char tag[200];
} cell;

RILL_INDEXED(make_cell, cell, i) {
    return (cell){.mass = (double)i, .tag = {[199] = (char)(i % 3)}};
}

static rill_status tagged(const void *ctx, const void *in, size_t n, uint8_t *mask) {
    (void)ctx;
    for (size_t i = 0; i < n; i++) mask[i] = ((const cell *)in)[i].tag[199] == 1;
    return RILL_OK;
}

static rill_status masses(const void *ctx, const void *in, size_t n, void *out) {
    (void)ctx;
    if ((uintptr_t)in % _Alignof(cell)) return rill_fail(RILL_ERR_CALLBACK, "misaligned");
    for (size_t i = 0; i < n; i++) ((double *)out)[i] = ((const cell *)in)[i].mass;
    return RILL_OK;
}

TEST(wide_aligned_records_pass_through_a_hand_made_kernel) {
    const rill_predicate keep = {
        .struct_size = sizeof keep, .input = RILL_TYPE(cell), .batch = {tagged}};
    const rill_mapper by_hand = {.struct_size = sizeof by_hand,
                                 .input = RILL_TYPE(cell),
                                 .output = RILL_TYPE(double),
                                 .batch = {masses}};
    FOR_THREADS(t) {
        double total = 0;
        rill_stream s = rill_tabulate(3000, make_cell, NULL);
        rill_map(rill_filter(on_threads(&s, t), &keep, NULL), &by_hand, NULL);
        CHECK_OK(rill_sum_f64(&s, &total));
        CHECK_BITS(total, 1499500.0);
    }
}

RILL_PREDICATE_WITH(at_least, double, x, double, low) {
    return x >= *low;
}
RILL_PREDICATE_WITH(at_most, double, x, double, high) {
    return x <= *high;
}

TEST(filters_keep_positions) {
    enum { N = 300000 };
    double *x = malloc(N * sizeof *x);
    uint64_t seed = 5;
    for (size_t i = 0; i < N; i++) x[i] = i % 7 ? random_unit(&seed) : NAN;
    const double low = 0.25;
    const double high = 0.75;
    x[123457] = x[200001] = low;
    x[299998] = high;
    FOR_THREADS(t) {
        rill_summary summary;
        rill_stream s = rill_of_f64(x, N);
        rill_filter(rill_filter(rill_drop_nan(on_threads(&s, t)), at_least, &low), at_most, &high);
        CHECK_OK(rill_summarize(&s, &summary));
        CHECK_INT(summary.argmin, 123457);
        CHECK_INT(summary.argmax, 299998);
    }
    free(x);
}

RILL_INDEXED(zero, int32_t, i) {
    return 0;
}
RILL_MAPPER_WITH(tally, int32_t, int32_t, key, int *, counts) {
    return (*counts)[key]++;
}

TEST(side_effects_behave_as_in_a_plain_loop) {
    int count = 0;
    int *counts = &count;
    int64_t total = 0;
    rill_stream s = rill_tabulate(1024, zero, NULL);
    CHECK_OK(rill_sum_i64(rill_map(&s, tally, &counts), &total));
    CHECK_INT(count, 1024);
    CHECK_INT(total, 1023 * 512);
}

TEST(nothing_runs_before_the_terminal_and_a_known_count_runs_no_map) {
    int count = 0;
    int *counts = &count;
    uint64_t n = 0;
    rill_stream s = rill_tabulate(1024, zero, NULL);
    rill_map(&s, tally, &counts);
    CHECK(rill_stream_size(&s, &n) && n == 1024);
    CHECK_OK(rill_count(&s, &n));
    CHECK(n == 1024 && count == 0);
}

TEST(a_long_chain_of_stages_runs) {
    int64_t total = 0;
    rill_stream s = rill_range(0, 10);
    for (int i = 0; i < 100000; i++) rill_filter(&s, not_zero, NULL);
    CHECK_OK(rill_sum_i64(&s, &total));
    CHECK_INT(total, 45);
}

#define FORM(isa)                                                                       \
    static rill_status form_##isa(const void *ctx, size_t first, size_t n, void *out) { \
        (void)ctx, (void)first;                                                         \
        for (size_t i = 0; i < n; i++) ((int64_t *)out)[i] = (isa);                     \
        return RILL_OK;                                                                 \
    }
FORM(0)
FORM(1)
FORM(2)

static rill_status run_best_form(int64_t *form) {
    const rill_indexed forms = {.struct_size = sizeof forms,
                                .output = RILL_TYPE(int64_t),
                                .batch = {form_0, form_1, form_2}};
    rill_stream s = rill_tabulate(1, &forms, NULL);
    return rill_sum_i64(&s, form);
}

ISOLATED_TEST(capped_form) {
    int64_t form = -1;
    const char *text = getenv("CAP");
    const int64_t cap = text ? *text - '0' : -1;
    CHECK_OK(run_best_form(&form));
    CHECK_INT(form, cap < rill_best_isa() ? cap : rill_best_isa());
}

ISOLATED_TEST(unknown_isa) {
    int64_t form;
    CHECK_FAILS(run_best_form(&form), RILL_ERR_ARGUMENT, "RILL_ISA is \"sse9\"");
}

TEST(rill_isa_caps_the_callers_kernels) {
    CHECK(run_isolated("capped_form", "RILL_ISA=portable", "CAP=0", NULL));
    CHECK(run_isolated("capped_form", "RILL_ISA=AVX2", "CAP=1", NULL));
    CHECK(run_isolated("capped_form", "RILL_ISA=avx512", "CAP=2", NULL));
    CHECK(run_isolated("capped_form", "RILL_ISA=", "CAP=2", NULL));
    CHECK(run_isolated("unknown_isa", "RILL_ISA=sse9", NULL));
}

RILL_INDEXED(polynomial, double, i) {
    const double x = (double)(int32_t)i * 1e-3;
    return (0.1 * x + 0.7) * x - 0.3 * x * x;
}

TEST(a_kernel_gives_the_same_bits_in_every_form) {
    const rill_isa active = rill_active_isa();
    double totals[RILL_ISA_COUNT];
    for (int isa = 0; isa < RILL_ISA_COUNT; isa++) {
        rill_isa_force((rill_isa)isa);
        rill_stream s = rill_tabulate(7001, polynomial, NULL);
        CHECK_OK(rill_sum_f64(&s, &totals[isa]));
        CHECK_BITS(totals[isa], totals[0]);
    }
    rill_isa_force(active);
}
