/* What makes two keys equal. */
#include "collectors/group/table.h"
#include "exec/join.h"
#include "tests/support/scenario.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

TEST(float_keys_follow_natural_order) {
    const double x[] = {-NAN, 0.0, -0.0, NAN, 0.0, INFINITY};
    rill_stream s = rill_of_f64(x, 6);
    rill_groups g;
    if (!CHECK_OK(rill_collect(&s, rill_to_set(), &g, sizeof g))) return;
    const double want[] = {NAN, 0.0, -0.0, INFINITY};
    CHECK(g.count == 4 && !memcmp(g.keys, want, sizeof want) && !g.values);
    CHECK(rill_groups_find(&g, &x[0]) == g.keys);
    CHECK(!rill_groups_find(&g, &(double){1}));
    rill_groups_free(&g);
}

TEST(narrow_keys_may_fill_their_type) {
    static int8_t x[256 * 40];
    for (size_t i = 0; i < sizeof x; i++) x[i] = (int8_t)(i / 40 + 100);
    FOR_THREADS(t) {
        rill_stream s = rill_of_i8(x, sizeof x);
        rill_groups g;
        if (!CHECK_OK(rill_collect(rill_grain(on_threads(&s, t), 16),
                                   rill_grouping_by(NULL, NULL, rill_counting()), &g, sizeof g)))
            return;
        CHECK_INT(g.count, 256);
        for (size_t i = 0; i < g.count; i++)
            CHECK(((const int8_t *)g.keys)[i] == x[40 * i] && ((uint64_t *)g.values)[i] == 40);
        rill_groups_free(&g);
    }
}

enum { WORDS = 60, KINDS = 12 };

static rill_status count_words(int threads) {
    char texts[WORDS][24];
    const char *words[WORDS];
    for (int i = 0; i < WORDS; i++) {
        (void)snprintf(texts[i], sizeof texts[i], "%.*s", i % KINDS, "counterpoint");
        words[i] = texts[i];
    }
    rill_stream s = rill_of(words, WORDS, RILL_TYPE(const char *));
    rill_groups g;
    const rill_status status =
        rill_collect(rill_grain(on_threads(&s, threads), 7),
                     rill_grouping_by_text(NULL, NULL, rill_counting()), &g, sizeof g);
    if (status) return status;
    memset(texts, 0, sizeof texts);
    CHECK_INT(g.count, KINDS);
    for (size_t i = 0; i < g.count; i++) {
        CHECK_INT(strlen(((const char *const *)g.keys)[i]), i);
        CHECK_INT(((uint64_t *)g.values)[i], WORDS / KINDS);
    }
    CHECK(rill_groups_find(&g, "count") == (uint64_t *)g.values + 5);
    CHECK(!rill_groups_find(&g, "point"));
    rill_groups_free(&g);
    return RILL_OK;
}

TEST(texts_are_compared_and_copied) {
    FOR_THREADS(t) CHECK_OK(count_words(t));
    fail_each_allocation(count_words);
    const char *const words[] = {"one", NULL};
    rill_stream s = rill_of(words, 2, RILL_TYPE(const char *));
    rill_groups g;
    CHECK_FAILS(rill_collect(&s, rill_grouping_by_text(NULL, NULL, rill_counting()), &g, sizeof g),
                RILL_ERR_ARGUMENT, "text is null");
}

/* A text that is changed in its table leaves its hash to collide with the original's. */
TEST(texts_with_one_hash_stay_apart) {
    static const char *const texts[] = {"a", "b", "c", "d", "e", "f", "g", "h", "i", "a", "a"};
    rill_collector *const c = rill_grouping_by_text(NULL, NULL, rill_counting());
    rill_worker worker = {.arena = rill_arena_on(RILL_NO_DOMAIN)};
    void *state = NULL;
    rill_groups g = {0};
    if (!CHECK_OK(rill_collector_bind(c, RILL_TYPE(const char *))) ||
        !CHECK_OK(rill_state_new(c, &state)) ||
        !CHECK_OK(c->ops->accumulate(c, state, &(rill_batch){.data = texts, .count = 1}, &worker)))
        return;
    **(char **)(void *)((rill_group_table *)state)->keys = 'z';
    for (int round = 0; round < 2; round++)
        CHECK_OK(c->ops->accumulate(c, state, &(rill_batch){.data = texts, .count = 11}, &worker));
    CHECK_OK(c->ops->finish(c, state, &g));
    const uint64_t *const count = rill_groups_find(&g, "a");
    CHECK(g.count == 10 && count && *count == 6 && *(const uint64_t *)g.values == 1);
    rill_groups_free(&g);
    rill_state_free(c, state);
    rill_collector_free(c);
    rill_arena_release(&worker.arena);
}
