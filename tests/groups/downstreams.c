/* Collectors that take another path when each group has a state, against plain loops. */
#include "tests/support/scenario.h"

#include <math.h>
#include <string.h>

enum { N = 6000, GROUPS = 7, BINS = 5, WIDTH = 1000 };

RILL_KEY(by_residue, int64_t, uint16_t, i) {
    return (uint16_t)(i % GROUPS);
}
RILL_KEY(by_letter, const char *, char, word) {
    return word[0];
}
RILL_PREDICATE(triple, int64_t, i) {
    return i % 3 == 0;
}
RILL_MAPPER(doubled, int64_t, int64_t, i) {
    return 2 * i;
}

static bool group_range(int threads, rill_collector *downstream, rill_groups *out) {
    rill_stream s = rill_range(0, N);
    rill_grain(on_threads(&s, threads), 700);
    return CHECK_OK(rill_collect(&s, rill_grouping_by(by_residue, NULL, downstream), out,
                                 sizeof *out)) &&
           CHECK_INT(out->count, GROUPS);
}

TEST(each_group_has_its_own_histogram) {
    uint64_t want[GROUPS][BINS + 1] = {{0}};
    for (size_t i = 0; i < N; i++) want[i % GROUPS][i / WIDTH]++;
    FOR_THREADS(t) {
        rill_groups groups;
        if (!group_range(t, rill_binning(rill_uniform_bins(BINS, -0.5, BINS * WIDTH - 0.5)),
                         &groups))
            return;
        for (size_t g = 0; g < GROUPS; g++) {
            const rill_histogram *const h = (const rill_histogram *)groups.values + g;
            CHECK(!memcmp(h->counts, want[g], BINS * sizeof(uint64_t)));
            CHECK_INT(h->above, want[g][BINS]);
        }
        rill_groups_free(&groups);
    }
}

TEST(a_filter_keeps_each_element_with_its_group) {
    int64_t want[GROUPS] = {0};
    for (int64_t i = 0; i < N; i += 3) want[i % GROUPS] += i;
    FOR_THREADS(t) {
        rill_groups groups;
        if (!group_range(t, rill_filtering(triple, NULL, rill_summing_i64()), &groups)) return;
        CHECK(!memcmp(groups.values, want, sizeof want));
        rill_groups_free(&groups);
    }
}

TEST(each_group_joins_its_words_in_order) {
    const char *const words[] = {"ant", "bee", "asp", "ape", "boa", "auk"};
    FOR_THREADS(t) {
        rill_groups groups;
        rill_stream s = rill_of(words, 6, RILL_TYPE(const char *));
        rill_collector *const c = rill_grouping_by(by_letter, NULL, rill_joining(" ", "<", ">"));
        if (!CHECK_OK(rill_collect(rill_grain(on_threads(&s, t), 1), c, &groups, sizeof groups)))
            return;
        char *const *const texts = groups.values;
        CHECK(groups.count == 2 && !strcmp(texts[0], "<ant asp ape auk>") &&
              !strcmp(texts[1], "<bee boa>"));
        rill_groups_free(&groups);
    }
}

/* A map of [0, n) with no merge, whose second half has been saved. */
static rill_status map_in_halves(int64_t n, rill_groups *out) {
    rill_partial *halves[2] = {NULL, NULL};
    rill_array bytes = {0};
    for (uint64_t k = 0; k < 2; k++) {
        rill_stream s = rill_range(0, n);
        CHECK_OK(rill_collect_partial(rill_shard(&s, k, 2),
                                      rill_to_map(by_residue, doubled, NULL, NULL), &halves[k]));
    }
    CHECK_OK(rill_partial_encode(halves[1], &bytes));
    CHECK_OK(rill_partial_absorb(halves[0], bytes.data, bytes.count));
    rill_array_free(&bytes);
    rill_partial_free(halves[1]);
    return rill_partial_finish(halves[0], out, sizeof *out);
}

TEST(a_saved_map_notices_a_key_in_two_parts) {
    rill_groups map;
    CHECK_FAILS(map_in_halves(GROUPS + 1, &map), RILL_ERR_DUPLICATE_KEY, "share a key");
    if (!CHECK_OK(map_in_halves(GROUPS, &map))) return;
    CHECK_INT(map.count, GROUPS);
    for (size_t g = 0; g < map.count; g++) CHECK_INT(((const int64_t *)map.values)[g], 2 * g);
    rill_groups_free(&map);
}

TEST(float_nans_are_one_key) {
    const float values[] = {-NAN, 1, NAN};
    const float want[] = {NAN, 1};
    rill_groups set;
    rill_stream s = rill_of_f32(values, 3);
    if (!CHECK_OK(rill_collect(&s, rill_to_set(), &set, sizeof set))) return;
    CHECK(set.count == 2 && !memcmp(set.keys, (const void *)want, sizeof want));
    rill_groups_free(&set);
}

TEST(keys_of_each_integer_type_are_counted) {
    rill_stream streams[] = {
        rill_of_u8((uint8_t[]){2, 0, 2}, 3), rill_of_i16((int16_t[]){2, 0, 2}, 3),
        rill_of_u16((uint16_t[]){2, 0, 2}, 3), rill_of_i32((int32_t[]){2, 0, 2}, 3),
        rill_of_u32((uint32_t[]){2, 0, 2}, 3)};
    const rill_kind kinds[] = {RILL_U8, RILL_I16, RILL_U16, RILL_I32, RILL_U32};
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        uint64_t counts[3] = {0};
        CHECK_INT(rill_stream_type(&streams[i]).kind, kinds[i]);
        CHECK_OK(rill_count_keys(&streams[i], counts, 3));
        CHECK(counts[0] == 1 && counts[1] == 0 && counts[2] == 2);
    }
}
