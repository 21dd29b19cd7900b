/* Sorting by a comparator, and the other tasks that the macro stamps. */
#include "base/arith.h"
#include "tests/sort/model.h"

#include <stdlib.h>

typedef struct item {
    uint64_t value, index;
} item;

static int order_of_values(const void *a, const void *b) {
    const item *const x = a;
    const item *const y = b;
    return (x->value > y->value) - (x->value < y->value);
}

RILL_COMPARATOR_WITH(by_value, item, a, b, int, sign) {
    return *sign * order_of_values(&a, &b);
}

static item *items(size_t n, shape form) {
    item *const in = room_for(n, sizeof *in);
    uint64_t seed = n;
    for (size_t i = 0; i < n; i++) in[i] = (item){shaped_bits(form, i, n, &seed), i};
    return in;
}

static void check_comparator(size_t n, shape form, int sign) {
    item *const in = items(n, form);
    item *const expected = model_sort(in, n, sizeof *in, order_of_values, sign);
    FOR_ISAS(isa) FOR_THREADS(threads) {
        if (isa != (int)rill_best_isa() && threads) continue;
        rill_stream s = rill_of(in, n, RILL_TYPE(item));
        CHECK_THAT(yields(rill_sorted_by(on_threads(&s, threads), by_value, &sign), expected, n),
                   "%zu of shape %d, ISA %d, %d threads", n, (int)form, isa, threads);
    }
    free(in);
    free(expected);
}

TEST(a_comparator_sorts_stably) {
    static const size_t sizes[] = {4095, 4096, 4097, 8192, 8193, 20481, 36000};
    for (shape form = 0; form < SHAPES; form++) {
        for (size_t n = 0; n < 70; n++) check_comparator(n, form, -1);
        for (size_t i = 0; i < RILL_LENGTH(sizes); i++) check_comparator(sizes[i], form, 1);
    }
}

static uint64_t whim(void) {
    static _Thread_local uint64_t seed;
    return random_bits(&seed);
}

RILL_COMPARATOR(fickle, item, a, b) {
    return (int)(whim() % 3) - 1;
}

RILL_KEY(fickle_key, item, uint64_t, x) {
    return whim();
}

TEST(an_inconsistent_order_keeps_every_element) {
    enum { N = 50001 };
    item *const in = items(N, RISING);
    const int sign = 1;
    FOR_THREADS(threads) {
        rill_stream s = rill_of(in, N, RILL_TYPE(item));
        rill_sorted_by_key(rill_sorted_by(on_threads(&s, threads), fickle, NULL), fickle_key, NULL);
        CHECK(yields(rill_sorted_by(&s, by_value, &sign), in, N));
    }
    free(in);
}

TEST(a_comparator_finds_the_first_extremes_and_orders_a_pair) {
    const item in[] = {{5, 0}, {9, 1}, {2, 2}, {9, 3}, {2, 4}};
    const int sign = 1;
    rill_comparator_fn *const ask = by_value->batch[RILL_ISA_PORTABLE];
    size_t found = 0;
    CHECK_OK(ask(&sign, &(rill_comparison){RILL_COMPARE_LEAST, in, 5, .out = &found}));
    CHECK_INT(found, 2);
    CHECK_OK(ask(&sign, &(rill_comparison){RILL_COMPARE_GREATEST, in, 5, .out = &found}));
    CHECK_INT(found, 1);
    int order = 0;
    CHECK_OK(ask(&sign, &(rill_comparison){RILL_COMPARE_PAIR, in, 1, in + 1, 1, .out = &order}));
    CHECK_INT(order, -1);
}
