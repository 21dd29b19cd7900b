/* Conversions, against arithmetic in long double, which holds every value of every kind. */
#include "base/type.h"
#include "pipeline/pipeline.h"
#include "tests/support/scenario.h"

#include <float.h>
#include <math.h>
#include <string.h>

_Static_assert(LDBL_MANT_DIG >= 64, "the model needs 64 bits");

typedef union number {
    uint64_t bits; /* an integer of any width is its low bytes */
    float f32;
    double f64;
} number;

/* Stores what x should become, and returns what that is worth; or NaN if it does not fit. */
static long double model(long double x, rill_kind kind, number *out) {
    if (kind == RILL_F32) return out->f32 = (float)x;
    if (kind == RILL_F64) return out->f64 = (double)x;
    const long double bound =
        ldexpl(1, 8 * (int)rill_numeric_type(kind).size - rill_is_signed(kind));
    x = truncl(x);
    if (!(x >= (rill_is_signed(kind) ? -bound : 0) && x < bound)) return NAN;
    out->bits = x < 0 ? (uint64_t)(int64_t)x : (uint64_t)x;
    return x + 0; /* without a negative zero */
}

/* The value stands among zeros, where a vector loop meets it. */
static void compare(long double near, rill_kind from, rill_kind to) {
    enum { N = 70, AT = 33 };
    const rill_type type = rill_numeric_type(from);
    const size_t size = rill_numeric_type(to).size;
    uint64_t in[N] = {0};
    number value = {0};
    number want = {0};
    const long double x = model(near, from, &value);
    if (isnan(x)) return;
    memcpy((char *)in + AT * type.size, &value, type.size);
    rill_array got = {0};
    rill_stream s = rill_of(in, N, type);
    const rill_status status = rill_to_array(rill_convert(&s, to), &got);
    const bool right = isnan(model(x, to, &want))
                           ? status == RILL_ERR_OVERFLOW
                           : !status && !memcmp((char *)got.data + AT * size, &want, size);
    CHECK_THAT(right, "%.21Lg from %s to %s", x, rill_kind_name(from), rill_kind_name(to));
    rill_array_free(&got);
}

TEST(every_pair_of_kinds_converts_at_every_edge) {
    static const int powers[] = {0, 7, 8, 15, 16, 24, 31, 32, 53, 63, 64, 200};
    static const long double offsets[] = {0, 0.5L, 1, 128, 256, 1024, 2048, 0x1p39L, 0x1p39L + 1};
    for (rill_kind from = RILL_I8; from <= RILL_F64; from++)
        for (rill_kind to = RILL_I8; to <= RILL_F64; to++)
            for (size_t p = 0; p < 12; p++)
                for (size_t i = 0; i < 36; i++) {
                    const long double x = ldexpl(1, powers[p]) + (i & 1 ? -1 : 1) * offsets[i / 4];
                    compare(i & 2 ? -x : x, from, to);
                }
}

TEST(the_first_misfit_is_named) {
    const double reals[] = {1, -0.9, -1.5, NAN};
    const uint64_t huge = UINT64_MAX;
    int64_t sum;
    rill_stream s = rill_of_f64(reals, 4);
    CHECK_FAILS(rill_sum_i64(rill_convert(&s, RILL_U8), &sum), RILL_ERR_OVERFLOW,
                "-1.5 does not fit u8");
    s = rill_of_f64(reals, 4);
    CHECK_FAILS(rill_sum_i64(rill_as_i64(&s), &sum), RILL_ERR_OVERFLOW, "nan does not fit i64");
    s = rill_of_u64(&huge, 1);
    CHECK_FAILS(rill_sum_i64(rill_as_i64(&s), &sum), RILL_ERR_OVERFLOW, "18446744073709551615");
    FOR_THREADS(t) {
        s = rill_range(0, 1000000);
        CHECK_FAILS(rill_sum_i64(rill_convert(on_threads(&s, t), RILL_U16), &sum),
                    RILL_ERR_OVERFLOW, "convert (stage 1): 65536 does not fit u16");
    }
}

TEST(only_exact_conversions_keep_order_and_distinctness) {
    /* A row for each old kind, and a column for each new. */
    static const char *const exact[] = {"xxxx....xx", ".xxx....xx", "..xx.....x", "...x......",
                                        ".xxxxxxxxx", "..xx.xxxxx", "...x..xx.x", ".......x..",
                                        "........xx", ".........x"};
    for (rill_kind from = RILL_I8; from <= RILL_F64; from++)
        for (rill_kind to = RILL_I8; to <= RILL_F64; to++) {
            rill_stream s = rill_empty(rill_numeric_type(from));
            rill_pipeline_of(&s)->flags |= RILL_FLAGS_VALUES;
            CHECK_INT(rill_pipeline_of(rill_convert(&s, to))->flags & RILL_FLAGS_VALUES,
                      exact[from - 1][to - 1] == 'x' ? RILL_FLAGS_VALUES : 0);
            rill_close(&s);
        }
}

TEST(only_numbers_convert) {
    uint64_t count;
    rill_stream s = rill_empty(RILL_TYPE(number));
    CHECK_FAILS(rill_count(rill_as_f64(&s), &count), RILL_ERR_TYPE, "convert");
    s = rill_range(0, 1);
    CHECK_FAILS(rill_count(rill_convert(&s, RILL_RECORD), &count), RILL_ERR_ARGUMENT, "kind");
}

static rill_status converting(int threads) {
    double sum = 0;
    rill_stream s = rill_range(0, 1000);
    const rill_status status = rill_sum_f64(rill_as_f64(on_threads(&s, threads)), &sum);
    if (!status) CHECK_BITS(sum, 499500);
    return status;
}

TEST(a_conversion_survives_each_allocation_failing) {
    fail_each_allocation(converting);
}
