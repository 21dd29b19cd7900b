/* Input that is in order already, or in the reverse order, or nearly so. */
#include "base/arith.h"
#include "kernels/kernels.h"
#include "tests/sort/model.h"

#include <stdlib.h>
#include <string.h>

enum { CHUNK = 1 << 16, N = CHUNK + 21 };

static int order_double(const void *a, const void *b) {
    return order_of_doubles(*(const double *)a, *(const double *)b);
}

static void check_sort(const void *in, size_t n, rill_type type, int sign, const void *expected) {
    FOR_ISAS(isa) {
        rill_stream s = rill_of(in, n, type);
        (sign > 0 ? rill_sorted : rill_sorted_reversed)(&s);
        CHECK_THAT(yields(on_threads(&s, 3 - isa), expected, n), "%s, sign %d, ISA %d",
                   rill_kind_name(type.kind), sign, isa);
    }
}

/* Value i of a rising run, which crosses zero or the middle of an unsigned type. */
static void put(void *x, size_t at, rill_kind kind, int64_t i) {
    if (kind == RILL_I32) ((int32_t *)x)[at] = (int32_t)(i - 1000);
    if (kind == RILL_U64) ((uint64_t *)x)[at] = (uint64_t)(INT64_MAX - 1000) + (uint64_t)i;
    if (kind == RILL_F64) ((double *)x)[at] = (double)(i - 1000);
}

static void *run_of(size_t n, rill_kind kind, int sign) {
    void *const x = room_for(n, 8);
    for (size_t i = 0; i < n; i++) put(x, sign > 0 ? i : n - 1 - i, kind, (int64_t)i);
    return x;
}

static void swap_with_next(char *x, size_t size) {
    char held[8];
    memcpy(held, x, size);
    memcpy(x, x + size, size);
    memcpy(x + size, held, size);
}

TEST(one_pair_out_of_order_is_found_anywhere) {
    static const rill_kind kinds[] = {RILL_I32, RILL_U64, RILL_F64};
    static const size_t places[] = {0, 7, 19, 20, 1000, CHUNK - 1, CHUNK, N - 2};
    for (size_t k = 0; k < 4 * RILL_LENGTH(kinds); k++) {
        const rill_type type = rill_numeric_type(kinds[k / 4]);
        const int sign = k & 1 ? 1 : -1;
        char *const in = run_of(N, type.kind, k & 2 ? 1 : -1);
        void *const expected = run_of(N, type.kind, sign);
        check_sort(in, N, type, sign, expected);
        for (size_t i = 0; i < RILL_LENGTH(places); i++) {
            swap_with_next(in + places[i] * type.size, type.size);
            check_sort(in, N, type, sign, expected);
            swap_with_next(in + places[i] * type.size, type.size);
        }
        free(in);
        free(expected);
    }
}

TEST(runs_keep_the_order_of_zeros_and_nans) {
    for (int k = 0; k < 8; k++) {
        const int direction = k & 1 ? 1 : -1;
        double *const in = run_of(N, RILL_F64, direction);
        double *const zero = in + (direction > 0 ? 1000 : N - 1001);
        zero[k & 2 ? direction : -direction] = -0.0;
        for (uint64_t i = 0; k & 4 && i < 11; i++) {
            const uint64_t nan = i << 63 | 0x7ff8000000000000 | (i * 7 % 11);
            memcpy(in + (direction > 0 ? N - 1 - i : i), &nan, sizeof nan);
        }
        for (int sign = -1; sign <= 1; sign += 2) {
            void *const expected = model_sort(in, N, sizeof *in, order_double, sign);
            check_sort(in, N, RILL_TYPE(double), sign, expected);
            free(expected);
        }
        free(in);
    }
}

TEST(runs_too_large_for_a_cache_are_copied_whole) {
    const size_t n = RILL_FAR_BYTES / sizeof(double) + 3;
    void *const rising = run_of(n, RILL_F64, 1);
    void *const falling = run_of(n, RILL_F64, -1);
    check_sort(rising, n, RILL_TYPE(double), 1, rising);
    check_sort(falling, n, RILL_TYPE(double), 1, rising);
    free(rising);
    free(falling);
}
