/* The steps that keep and drop, against comparisons in long double, which holds every number. */
#include "base/arith.h"
#include "kernels/kernels.h"
#include "kernels/key.h"
#include "tests/support/scenario.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum { N = 1237 };

static const double edges[] = {-HUGE_VAL, -DBL_MAX, -1e39,  -0x1p63, -32768.5, -129,   -128,
                               -1,        -0.1,     -1e-60, -0.0,    0,        5e-324, 1e-45,
                               0.1,       0.5,      1,      127,     255,      256,    0x1p24 + 1,
                               0x1p32,    0x1p53,   0x1p63, 0x1p64,  1e20,     1e39,   HUGE_VAL};
static const int64_t whole_edges[] = {
    INT64_MIN,     INT64_MIN + 1,   -129,          -1,       0, 1, 255,
    (1 << 24) + 1, (1LL << 53) + 1, INT64_MAX - 1, INT64_MAX};

static uint64_t data[N];

static long double value_at(rill_kind kind, const void *in, size_t i) {
    if (kind == RILL_F32) return (long double)((const float *)in)[i];
    if (kind == RILL_F64) return (long double)((const double *)in)[i];
    const long double key = (long double)rill_key_at(in, kind, i);
    return rill_is_signed(kind) ? key : key + ldexpl(1, 8 * (int)rill_number_size(kind) - 1);
}

/* Every edge in the kind, with its neighbours, among random bits. */
static void fill_data(rill_kind kind) {
    const size_t size = rill_number_size(kind);
    uint64_t seed = kind;
    for (size_t i = 0; i < N; i++) {
        const int64_t n = whole_edges[random_below(&seed, RILL_LENGTH(whole_edges))];
        const double x = i % 3 ? edges[random_below(&seed, RILL_LENGTH(edges))] : (double)n;
        const float narrow = (float)x;
        const int64_t key = kind == RILL_F64   ? rill_key_at(&x, kind, 0)
                            : kind == RILL_F32 ? rill_key_at(&narrow, kind, 0)
                                               : rill_key_flip(n, kind);
        const uint64_t near =
            i % 8 ? (uint64_t)key + random_below(&seed, 3) - 1 : random_bits(&seed);
        rill_key_store((int64_t)near, kind, (char *)data + i * size);
    }
}

static rill_stream *numbers(rill_stream *s, rill_kind kind) {
    *s = rill_of(data, N, rill_numeric_type(kind));
    return s;
}

/* The stream must hold the data that lies from low to high, or else the rest of it. */
static void expect(rill_stream *s, long double low, long double high, bool inside) {
    const rill_type type = rill_stream_type(s);
    uint64_t dropped = 99;
    rill_array got;
    if (!CHECK_OK(rill_to_array(rill_count_dropped(s, &dropped), &got))) return;
    size_t kept = 0;
    bool same = true;
    for (size_t i = 0; i < N && same; i++) {
        const long double x = value_at(type.kind, data, i);
        if ((x >= low && x <= high) != inside) continue;
        same = kept < got.count && !memcmp((char *)got.data + kept * type.size,
                                           (char *)data + i * type.size, type.size);
        kept++;
    }
    CHECK_THAT(same && kept == got.count && dropped == N - kept, "%s %s %Lg to %Lg",
               rill_kind_name(type.kind), inside ? "inside" : "outside", low, high);
    rill_array_free(&got);
}

static void expect_filled(rill_stream *s, rill_kind kind, long double fill) {
    if (kind == RILL_F32 && isfinite((float)fill)) fill = (long double)(float)fill;
    if (kind == RILL_F64) fill = (long double)(double)fill;
    expect(s, fill, fill, false);
}

TEST(double_bounds_are_exact_for_every_type) {
    rill_stream s;
    for (rill_kind kind = RILL_I8; kind <= RILL_F64; kind++) {
        fill_data(kind);
        expect(rill_keep_finite(numbers(&s, kind)), -(long double)DBL_MAX, (long double)DBL_MAX,
               true);
        expect(rill_drop_fill(numbers(&s, kind), (double)NAN), -HUGE_VALL, HUGE_VALL, true);
        for (size_t i = 0; i < RILL_LENGTH(edges); i++) {
            const double low = edges[i];
            expect_filled(rill_drop_fill(numbers(&s, kind), low), kind, (long double)low);
            for (size_t j = 0; j < RILL_LENGTH(edges); j++)
                expect(rill_keep_range(numbers(&s, kind), low, edges[j]), (long double)low,
                       (long double)edges[j], true);
        }
    }
}

TEST(integer_bounds_are_exact_for_every_type) {
    rill_stream s;
    for (rill_kind kind = RILL_I8; kind <= RILL_F64; kind++) {
        fill_data(kind);
        for (size_t i = 0; i < RILL_LENGTH(whole_edges); i++) {
            const int64_t low = whole_edges[i];
            expect_filled(rill_drop_fill_i64(numbers(&s, kind), low), kind, low);
            expect_filled(rill_drop_fill_u64(numbers(&s, kind), (uint64_t)low), kind,
                          (uint64_t)low);
            for (size_t j = 0; j < RILL_LENGTH(whole_edges); j++) {
                const int64_t high = whole_edges[j];
                expect(rill_keep_range_i64(numbers(&s, kind), low, high), low, high, true);
                expect(rill_keep_range_u64(numbers(&s, kind), (uint64_t)low, (uint64_t)high),
                       (uint64_t)low, (uint64_t)high, true);
            }
        }
    }
}

static void expect_masks(const rill_kernel_table *table, rill_kind kind) {
    for (size_t n = 1; n < 200; n++) {
        uint8_t mask[264];
        const bool all = table->mask_keys(data, kind, n, -100, 200, mask, &(rill_ahead){0});
        size_t wrong = 0;
        for (size_t i = 0; i < n; i++) {
            const int64_t key = rill_key_at(data, kind, i);
            wrong += (all || mask[i]) != (key >= -100 && key <= 100);
        }
        CHECK_INT(wrong, 0);
    }
}

TEST(every_form_gives_the_same_mask) {
    for (rill_kind kind = RILL_I8; kind <= RILL_F64; kind++) {
        fill_data(kind);
        expect_masks(&rill_kernels_portable, kind);
#ifdef __x86_64__
        if (rill_active_isa() >= RILL_ISA_AVX2) expect_masks(&rill_kernels_avx2, kind);
        if (rill_active_isa() >= RILL_ISA_AVX512) expect_masks(&rill_kernels_avx512, kind);
#endif
    }
}

RILL_PREDICATE(is_even, int64_t, x) {
    return x % 2 == 0;
}

static rill_status count_drops(int threads) {
    uint64_t odd, nans, outside, kept;
    rill_stream s = rill_range(0, 100000);
    rill_count_dropped(rill_filter(rill_grain(on_threads(&s, threads), 999), is_even, NULL), &odd);
    rill_count_dropped(rill_drop_nan(&s), &nans);
    rill_count_dropped(rill_keep_range(&s, 10, 19), &outside);
    const rill_status status = rill_count(&s, &kept);
    if (!status) CHECK(odd == 50000 && nans == 0 && outside == 49995 && kept == 5);
    return status;
}

TEST(each_step_counts_its_own_drops) {
    FOR_THREADS(t) CHECK_OK(count_drops(t));
    fail_each_allocation(count_drops);
}

TEST(steps_refuse_misuse) {
    uint64_t n;
    rill_stream s;
    CHECK_FAILS(rill_count(rill_keep_range(numbers(&s, RILL_I8), 0, (double)NAN), &n),
                RILL_ERR_ARGUMENT, "NaN");
    CHECK_FAILS(rill_count(rill_count_dropped(numbers(&s, RILL_F32), &n), &n), RILL_ERR_ARGUMENT,
                "must follow");
    CHECK_FAILS(rill_count(rill_count_dropped(numbers(&s, RILL_I8), NULL), &n), RILL_ERR_ARGUMENT,
                "null");
    rill_count_dropped(rill_keep_finite(numbers(&s, RILL_F64)), &n);
    CHECK_FAILS(rill_count(rill_count_dropped(&s, &n), &n), RILL_ERR_ARGUMENT, "already");
    s = rill_of(data, N, RILL_TYPE(void *));
    CHECK_FAILS(rill_count(rill_drop_fill(&s, 0), &n), RILL_ERR_TYPE, "drop_fill");
}
