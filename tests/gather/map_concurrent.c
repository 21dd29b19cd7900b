#include "tests/gather/expect.h"

typedef struct crowd {
    atomic_int inside, most;
    visits visitors;
    int expected;
} crowd;

RILL_MAPPER_WITH(meet, int64_t, int64_t, x, crowd *, c) {
    crowd *const all = *c;
    const int inside = ++all->inside;
    int most = all->most;
    while (inside > most && !atomic_compare_exchange_weak(&all->most, &most, inside)) {
    }
    visit(&all->visitors);
    await_visitors(&all->visitors, all->expected);
    all->inside--;
    return x + 1;
}

TEST(map_concurrent_runs_max_calls_at_once) {
    FOR_THREADS(t) {
        for (int max = 1; max <= 5; max += 2) {
            crowd all = {.expected = max};
            crowd *const context = &all;
            rill_stream s = rill_range(0, 2000);
            rill_gather(on_threads(&s, t), rill_map_concurrent(max, meet, &context));
            CHECK_OK(expect_range(&s, 1, 2001));
            CHECK_INT(all.most, max);
            CHECK_INT(total_visits(&all.visitors), 2000);
        }
    }
}

RILL_MAPPER(next_small, int64_t, int64_t, x) {
    return RILL_REQUIRE(x < 100000) ? x + 1 : 0;
}

static rill_status first_few(int threads) {
    rill_stream s = naturals();
    rill_gather(on_threads(&s, threads), rill_map_concurrent(2, next_small, NULL));
    return expect_range(rill_limit(&s, 10), 1, 11);
}

TEST(map_concurrent_is_lazy) {
    fail_each_allocation(first_few);
}

TEST(map_concurrent_reports_failures) {
    rill_stream s = rill_range(99990, 100010);
    CHECK_FAILS(expect_range(rill_gather(&s, rill_map_concurrent(2, next_small, NULL)), 0, 0),
                RILL_ERR_CALLBACK, "map_concurrent (stage 1): RILL_REQUIRE failed in next_small");
    s = rill_range(0, 3);
    CHECK_FAILS(expect_range(rill_gather(&s, rill_map_concurrent(0, next_small, NULL)), 0, 0),
                RILL_ERR_ARGUMENT, "map_concurrent");
    s = rill_range(0, 3);
    rill_gather(&s, rill_map_concurrent(RILL_MAX_THREADS + 1, next_small, NULL));
    CHECK_FAILS(expect_range(&s, 0, 0), RILL_ERR_LIMIT, "map_concurrent");
}
