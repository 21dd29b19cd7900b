/* Putting arrivals in order. */
#include "collectors/group/arrival.h"
#include "exec/run.h"
#include "tests/support/scenario.h"

#include <stdlib.h>

enum { N = 1025, MANY = 40000 };

static rill_arrival arrivals[MANY];

/* Strictly rising by arrival and then index, which also makes it a permutation. */
static void check_order(rill_run *run, size_t n) {
    uint32_t *order;
    if (!CHECK_OK(rill_arrival_order(run, arrivals, n, &order))) return;
    for (size_t i = 1; i < n; i++) {
        const size_t a = order ? order[i - 1] : i - 1;
        const size_t b = order ? order[i] : i;
        if (!CHECK(a < n && b < n)) break;
        const bool tied = !rill_arrival_before(arrivals[b], arrivals[a]) && a < b;
        if (!CHECK(rill_arrival_before(arrivals[a], arrivals[b]) || tied)) break;
    }
    free(order);
}

TEST(arrivals_of_any_width_are_sorted_stably) {
    static const uint64_t masks[] = {0, 3, 0xffc000, 0xffffffffff, 0xc000000000000001, UINT64_MAX};
    static const size_t sizes[] = {0, 1, 2, 3, N - 1, N};
    uint64_t seed = 1;
    for (size_t o = 0; o < 6; o++)
        for (size_t t = 0; t < 6; t++) {
            const uint64_t base = random_bits(&seed);
            for (size_t i = 0; i < N; i++) {
                arrivals[i].origin = base + (random_bits(&seed) & masks[o]);
                arrivals[i].tick = base + (random_bits(&seed) & masks[t]);
            }
            for (size_t s = 0; s < 6; s++) check_order(NULL, sizes[s]);
        }
}

TEST(a_team_sorts_arrivals_that_fill_several_words) {
    uint64_t seed = 2;
    rill_run run;
    rill_run_begin(&run, &(rill_settings){.parallel = true, .threads = 3});
    for (size_t i = 0; i < MANY; i++)
        arrivals[i] = (rill_arrival){random_bits(&seed) & 0xc000000000000001, random_bits(&seed)};
    check_order(&run, MANY);
    rill_run_finish(&run);
}

static rill_status order_two(int threads) {
    const rill_arrival two[] = {{1, 0}, {0, 1}};
    uint32_t *order;
    const rill_status status = rill_arrival_order(NULL, two, 2, &order);
    (void)threads;
    CHECK(status ? !order : order && order[0] == 1 && order[1] == 0);
    free(order);
    return status;
}

TEST(ordering_arrivals_may_fail) {
    fail_each_allocation(order_two);
}
