/* Sorts long enough for every step to be shared out, on small and large teams. */
#include "base/arith.h"
#include "tests/sort/model.h"

#include <stdlib.h>

typedef struct item {
    uint32_t value, index;
} item;

enum { VALUES = 1 << 16 };

static const int teams[] = {3, 64, 200};

RILL_KEY(value_of, item, uint32_t, x) {
    return x.value;
}

RILL_KEY(index_of, item, uint32_t, x) {
    return x.index;
}

RILL_COMPARATOR(by_item_value, item, a, b) {
    return (a.value > b.value) - (a.value < b.value);
}

RILL_COMPARATOR(circular, item, a, b) {
    return (int)((a.value * 7 + b.index * 11) % 3) - 1;
}

/* A third of them have one value. */
static item *skewed_items(size_t n) {
    item *const in = room_for(n, sizeof *in);
    uint64_t seed = n;
    for (size_t i = 0; i < n; i++)
        in[i] = (item){i % 3 ? (uint32_t)random_below(&seed, VALUES) : 777, (uint32_t)i};
    return in;
}

static item *sorted_by_counting(const item *in, size_t n) {
    size_t *const places = room_for(VALUES + 1, sizeof *places);
    item *const out = room_for(n, sizeof *out);
    for (size_t i = 0; i < n; i++) places[in[i].value + 1]++;
    for (size_t value = 0; value < VALUES; value++) places[value + 1] += places[value];
    for (size_t i = 0; i < n; i++) out[places[in[i].value]++] = in[i];
    free(places);
    return out;
}

TEST(a_sort_by_key_is_stable_on_any_team) {
    enum { N = (1 << 21) + 5 };
    item *const in = skewed_items(N);
    item *const expected = sorted_by_counting(in, N);
    for (size_t t = 0; t < RILL_LENGTH(teams); t++) {
        rill_stream s = rill_of(in, N, RILL_TYPE(item));
        CHECK_THAT(
            yields(rill_sorted_by_key(on_threads(&s, teams[t]), value_of, NULL), expected, N),
            "%d threads", teams[t]);
    }
    free(in);
    free(expected);
}

TEST(cuts_found_apart_fit_together) {
    enum { N = 135 * 4096 + 5 };
    item *const in = skewed_items(N);
    item *const expected = sorted_by_counting(in, N);
    for (size_t t = 0; t < RILL_LENGTH(teams); t++) {
        rill_stream s = rill_of(in, N, RILL_TYPE(item));
        CHECK(yields(rill_sorted_by(on_threads(&s, teams[t]), by_item_value, NULL), expected, N));
    }
    rill_stream s = rill_of(in, N, RILL_TYPE(item));
    rill_sorted_by(on_threads(&s, 3), circular, NULL);
    /* A limit, so that the first sort is not dropped. */
    CHECK(yields(rill_sorted_by_key(rill_limit(&s, N), index_of, NULL), in, N));
    free(in);
    free(expected);
}

TEST(bytes_are_counted_by_any_team) {
    enum { N = 1 << 22 };
    uint8_t *const in = room_for(N, 1), *const expected = room_for(N, 1);
    for (size_t i = 0; i < N; i++) {
        in[i] = (uint8_t)(i * 37);
        expected[i] = (uint8_t)(i / (N / 256));
    }
    for (size_t t = 0; t < RILL_LENGTH(teams); t++) {
        rill_stream s = rill_of(in, N, RILL_TYPE(uint8_t));
        CHECK(yields(rill_sorted(on_threads(&s, teams[t])), expected, N));
    }
    free(in);
    free(expected);
}
