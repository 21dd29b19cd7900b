#include "tests/order/samples.h"

#include <math.h>
#include <string.h>

static bool holds(const sample *x, const void *value, uint64_t position, entry want) {
    return position == want.position &&
           !memcmp(value, x->data + position * x->type.size, x->type.size);
}

static void check_end(const sample *x, bool top, int threads) {
    static const size_t ks[] = {0, 1, 100, 1500, SIZE_MAX};
    const entry *const want = top ? x->falling : x->rising;
    for (size_t j = 0; j < sizeof ks / sizeof *ks; j++) {
        rill_stream s = rill_of(x->data, SAMPLE_SIZE, x->type);
        rill_ranking r;
        if (!CHECK_OK((top ? rill_top_k : rill_bottom_k)(on_threads(&s, threads), ks[j], &r)))
            return;
        CHECK_INT(r.count, ks[j] < SAMPLE_SIZE ? ks[j] : SAMPLE_SIZE);
        size_t i = 0;
        while (i < r.count && holds(x, (char *)r.values + i * r.type.size, r.positions[i], want[i]))
            i++;
        CHECK_INT(i, r.count);
        rill_ranking_free(&r);
        rill_ranking_free(&r);
    }
    rill_stream s = rill_of(x->data, SAMPLE_SIZE, x->type);
    double value = 0;
    uint64_t at = 0;
    CHECK_OK((top ? rill_argmax : rill_argmin)(on_threads(&s, threads), &value, x->type.size, &at));
    CHECK(holds(x, &value, at, want[0]));
}

TEST(the_best_match_a_sorted_model) {
    FOR_SAMPLES(x) FOR_THREADS(t) {
        check_end(x, true, t);
        check_end(x, false, t);
    }
}

TEST(nan_is_above_every_number) {
    static double x[5000];
    x[3000] = -NAN;
    x[4000] = NAN;
    x[4500] = -0.0;
    x[10] = INFINITY;
    rill_ranking r;
    rill_stream s = rill_of_f64(x, 5000);
    if (CHECK_OK(rill_top_k(&s, 4, &r)))
        CHECK(!memcmp(r.positions, (uint64_t[]){3000, 4000, 10, 0}, 4 * sizeof(uint64_t)));
    rill_ranking_free(&r);
    s = rill_of_f64(x, 5000);
    if (CHECK_OK(rill_bottom_k(&s, 2, &r))) CHECK(r.positions[0] == 4500 && r.positions[1] == 0);
    rill_ranking_free(&r);
    uint64_t at = 0;
    s = rill_of_f64(x, 5000);
    CHECK_OK(rill_argmin(&s, NULL, 0, &at));
    CHECK_INT(at, 3000);
}

typedef struct cell {
    int32_t id, load, spare;
} cell;

RILL_KEY(load_of, cell, int32_t, c) {
    return c.load;
}
RILL_COMPARATOR(by_load, cell, a, b) {
    return a.load - b.load;
}
RILL_PREDICATE(is_odd, cell, c) {
    return c.id % 2 != 0;
}

/* Of the odd cells, 1001 is the first with the least load, and 1000 + 1001 with the greatest. */
static rill_stream *odd_cells(rill_stream *s, int threads) {
    static cell cells[SAMPLE_SIZE];
    for (int32_t i = 0; i < SAMPLE_SIZE; i++) cells[i] = (cell){i, i % 1001, 0};
    *s = rill_of(cells, SAMPLE_SIZE, RILL_TYPE(cell));
    return on_threads(rill_filter(s, is_odd, NULL), threads);
}

static rill_status records(int threads) {
    rill_stream s;
    cell least, most, first;
    RILL_LOCATED(cell) peak;
    rill_ranking r;
    uint64_t at;
    rill_status status =
        rill_collect(odd_cells(&s, threads), rill_min_by(by_load, NULL), &least, sizeof least);
    if (!status)
        status =
            rill_collect(odd_cells(&s, threads), rill_max_by(by_load, NULL), &most, sizeof most);
    if (!status)
        status = rill_collect(odd_cells(&s, threads), rill_locating_max(load_of, NULL), &peak,
                              sizeof peak);
    if (!status)
        status =
            rill_argmin_by_key(odd_cells(&s, threads), load_of, NULL, &first, sizeof first, &at);
    if (!status) status = rill_top_k_by_key(odd_cells(&s, threads), 2, load_of, NULL, &r);
    if (status) return status;
    CHECK(least.id == 1001 && first.id == 1001 && at == 1001);
    CHECK(most.id == 2001 && peak.value.id == 2001 && peak.position == 2001);
    CHECK(r.count == 2 && r.positions[0] == 2001 && ((cell *)r.values)[1].id == 4003);
    rill_ranking_free(&r);
    return RILL_OK;
}

TEST(records_go_by_key_or_comparator) {
    FOR_THREADS(t) CHECK_OK(records(t));
    fail_each_allocation(records);
}

TEST(bad_requests_for_the_best_are_refused) {
    rill_stream s = rill_empty(RILL_TYPE(cell));
    cell c;
    rill_ranking r;
    uint64_t at;
    CHECK_FAILS(rill_collect(&s, rill_min_by(by_load, NULL), &c, sizeof c), RILL_ERR_EMPTY,
                "empty");
    CHECK_FAILS(rill_top_k(odd_cells(&s, 0), 1, &r), RILL_ERR_TYPE, "top_k");
    CHECK_FAILS(rill_top_k_by_key(odd_cells(&s, 0), 1, NULL, NULL, &r), RILL_ERR_ARGUMENT, "key");
    s = rill_range(0, 0);
    CHECK_FAILS(rill_argmax(&s, NULL, 0, &at), RILL_ERR_EMPTY, "argmax");
    s = rill_range(0, 3);
    CHECK_FAILS(rill_argmax(&s, &c, sizeof c, &at), RILL_ERR_TYPE, "room for 12");
}
