/* Work whose result cannot depend on the cuts is shared down to single elements. */
#include "exec/leaves.h"
#include "exec/queues.h"
#include "tests/support/scenario.h"

#include <stdlib.h>
#include <string.h>

/* The longest of a team's claims that start in [from, to), and the length of the last of all. */
static uint64_t longest_claim(uint64_t n, uint32_t team, uint64_t wanted, uint64_t from,
                              uint64_t to, uint64_t *last) {
    rill_queues q;
    uint64_t longest = 0;
    CHECK_OK(rill_queues_by_domain(&q, (rill_cuts){.end = n, .grain = 1, .any_cut = true}));
    for (rill_span span; rill_queues_claim(&q, 0, wanted, team, UINT64_MAX, &span);) {
        *last = span.end - span.begin;
        if (span.begin >= from && span.begin < to) longest = rill_most(longest, *last);
    }
    rill_queues_free(&q);
    return longest;
}

TEST(claims_grow_slowly_and_shrink_to_single_elements) {
    uint64_t last = 0;
    CHECK(longest_claim(1500, 64, 1, 0, 1500, &last) <= 1500 / 64 / 4 && last == 1);
    CHECK(longest_claim(12000, 256, 1, 0, 12000, &last) <= 12000 / 256 / 4 && last == 1);
    CHECK_INT(longest_claim(12000, 64, 1, 12000 - 127, 12000, &last), 1);
    /* Runs that are slow whatever their length still grow, and cheap ones do not dwindle. */
    CHECK_INT(longest_claim(1 << 24, 2, 1, 0, 1 << 24, &last), 1 << 14);
    CHECK(longest_claim(1 << 24, 2, 1 << 20, (1 << 24) - (1 << 15), 1 << 24, &last) >= 1 << 14);
}

enum { TEAM = 8, N = 1024 };

/* The last elements are all in one leaf, and none ends until each thread has one. */
RILL_MAPPER_WITH(waiting, int64_t, int64_t, x, visits *, seen) {
    if (x == 0) sleep_microseconds(2000);
    if (x < N - TEAM) {
        sleep_microseconds(10);
        return x;
    }
    visit(*seen);
    await_visitors(*seen, TEAM);
    return x;
}

TEST(the_elements_of_one_leaf_are_shared) {
    visits seen = {0};
    visits *context = &seen;
    int64_t sum = 0;
    rill_stream s = rill_range(0, N);
    CHECK_OK(rill_sum_i64(rill_map(rill_threads(&s, TEAM), waiting, &context), &sum));
    CHECK_INT(sum, N * (N - 1) / 2);
    CHECK_INT(visiting_threads(&seen), TEAM);
}

TEST(the_largest_leaf_is_found_without_a_search) {
    uint64_t seed = 5;
    for (int i = 0; i < 500; i++) {
        const uint64_t grain = i % 2 ? 0 : 1 + random_below(&seed, 300);
        const uint64_t begin = rill_leaf_ceiling(grain, random_below(&seed, 3) * 500);
        const uint64_t end = begin + 1 + random_below(&seed, 3000);
        uint64_t largest = 0;
        for (uint64_t at = begin; at < end; at += rill_leaf_length(grain, at))
            largest = rill_most(largest, rill_least(rill_leaf_length(grain, at), end - at));
        CHECK_INT(rill_largest_leaf(grain, begin, end), largest);
    }
}

static bool explains(rill_stream *s, const char *words) {
    char *text = NULL;
    const bool found = CHECK_OK(rill_explain(s, &text)) && strstr(text, words);
    free(text);
    rill_close(s);
    return found;
}

TEST(explain_names_the_cap_that_leaves_set) {
    rill_stream s = rill_range(0, 1500);
    CHECK(explains(rill_parallel(&s),
                   "\nfor a result that depends on the cuts, leaves of up to 128 of "
                   "1500 cap the speed-up at 11; rill_grain sets their size\n"));
    s = rill_range(0, 1500);
    CHECK(explains(rill_grain(rill_parallel(&s), 500),
                   "\nleaves of up to 500 of 1500 cap the speed-up at 3;"));
    s = rill_range(0, 1500);
    CHECK(!explains(rill_grain(rill_parallel(&s), 1), "leaves"));
    s = rill_range(0, 1500);
    CHECK(!explains(&s, "leaves"));
}
