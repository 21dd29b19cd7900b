/* The terminals against independent answers, in every form and at every thread count. */
#include "base/arith.h"
#include "base/type.h"
#include "tests/numeric/oracle.h"

#include <fenv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

typedef struct sample {
    const void *data;
    rill_kind kind;
    size_t n;
} sample;

static rill_stream *open_sample(rill_stream *s, sample in, int threads) {
    *s = rill_of(in.data, in.n, rill_numeric_type(in.kind));
    return rill_grain(on_threads(s, threads), 1500);
}

static bool same_i128(rill_i128 a, rill_i128 b) {
    return a.low == b.low && a.high == b.high;
}

static void check_summary(const rill_summary *got, const rill_summary *want) {
    CHECK_INT(got->count, want->count);
    CHECK_INT(got->kind, want->kind);
    CHECK_BITS(got->sum, want->sum);
    CHECK_BITS(got->mean, want->mean);
    CHECK_BITS(got->variance, want->variance);
    CHECK_BITS(got->sample_variance, want->sample_variance);
    CHECK_BITS(got->stddev, want->stddev);
    CHECK_BITS(got->sample_stddev, want->sample_stddev);
    CHECK_BITS(got->min, want->min);
    CHECK_BITS(got->max, want->max);
    CHECK_INT(got->argmin, want->argmin);
    CHECK_INT(got->argmax, want->argmax);
    CHECK(same_i128(got->integer_sum, want->integer_sum));
    CHECK(same_i128(got->integer_min, want->integer_min));
    CHECK(same_i128(got->integer_max, want->integer_max));
}

static void check_terminals(sample in, int threads, const rill_summary *want) {
    const size_t size = rill_numeric_type(in.kind).size;
    rill_stream s;
    rill_summary got;
    double x;
    rill_i128 total;
    if (CHECK_OK(rill_summarize(open_sample(&s, in, threads), &got))) check_summary(&got, want);
    if (CHECK_OK(rill_sum_f64(open_sample(&s, in, threads), &x))) CHECK_BITS(x, want->sum);
    if (CHECK_OK(rill_mean(open_sample(&s, in, threads), &x))) CHECK_BITS(x, want->mean);
    if (CHECK_OK(rill_min(open_sample(&s, in, threads), &x, size)))
        CHECK(memcmp(&x, (const char *)in.data + want->argmin * size, size) == 0);
    if (CHECK_OK(rill_max(open_sample(&s, in, threads), &x, size)))
        CHECK(memcmp(&x, (const char *)in.data + want->argmax * size, size) == 0);
    if (rill_is_integer(in.kind) && CHECK_OK(rill_sum_i128(open_sample(&s, in, threads), &total)))
        CHECK(same_i128(total, want->integer_sum));
}

static void check_everywhere(sample in, const rill_summary *want) {
    FOR_ISAS(isa) {
        FOR_THREADS(threads) check_terminals(in, threads, want);
    }
}

TEST(random_data_matches_rational_arithmetic) {
    uint64_t seed = 6;
    FOR_KINDS(kind) {
        for (int round = 0; round < (rill_is_float(kind) ? 30 : 4); round++) {
            const size_t n = 1 + random_below(&seed, 12000);
            void *const data = random_numbers(&seed, kind, n);
            const rill_summary want = oracle_summary(data, kind, n);
            check_everywhere((sample){data, kind, n}, &want);
            free(data);
        }
    }
}

TEST(the_callers_environment_changes_nothing) {
    static const int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO, FE_TONEAREST};
    static const rill_kind kinds[] = {RILL_F64, RILL_F32, RILL_U64};
    uint64_t seed = 7;
    for (size_t round = 0; round < 48; round++) {
        const rill_kind kind = kinds[round % 3];
        void *const data = random_numbers(&seed, kind, 4000);
        const rill_summary want = oracle_summary(data, kind, 4000);
        fenv_t saved;
        CHECK_INT(fegetenv(&saved), 0);
        CHECK_INT(fesetround(modes[round % 4]), 0);
#ifdef __x86_64__
        _mm_setcsr(_mm_getcsr() | 0x8040); /* subnormals are flushed, and read as zero */
#endif
        check_everywhere((sample){data, kind, 4000}, &want);
        CHECK_INT(fegetround(), modes[round % 4]);
        CHECK_INT(fesetenv(&saved), 0);
        free(data);
    }
}

/* A row has the set's name, four decimal columns, and the same four in hexadecimal. */
static void check_nist_row(char *row) {
    static double x[5000];
    char text[128];
    char *rest;
    (void)snprintf(text, sizeof text, "nist/%s.txt", strtok_r(row, "\t", &rest));
    FILE *const file = fopen(test_data(text), "r");
    if (!file) {
        CHECK_THAT(false, "cannot open %s", text);
        return;
    }
    size_t n = 0;
    while (n < RILL_LENGTH(x) && fgets(text, sizeof text, file)) x[n++] = strtod(text, NULL);
    (void)fclose(file);
    double column[8];
    for (size_t i = 0; i < 8; i++) column[i] = strtod(rest, &rest);
    rill_summary want = oracle_summary(x, RILL_F64, n);
    want.sum = column[4];
    want.mean = column[5];
    want.sample_variance = column[6];
    want.sample_stddev = column[7];
    check_everywhere((sample){x, RILL_F64, n}, &want);
}

TEST(the_nist_sets_match_to_the_bit) {
    const char *const path = test_data("nist/exact_double.tsv");
    if (!path) return;
    FILE *const table = fopen(path, "r");
    char row[1024];
    int rows = 0;
    for (; table && fgets(row, sizeof row, table); rows++) {
        if (rows > 0) check_nist_row(row);
    }
    CHECK_INT(rows, 1 + 9);
    if (table) (void)fclose(table);
}
