/* Each kind of state, saved in shards and merged, must give what one run gives. */
#include "io/partial.h"
#include "tests/support/scenario.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#ifndef FIXTURES
#define FIXTURES "tests/partial/fixtures"
#endif

enum { KEYS = 5, PARTS = 15 };

RILL_INDEXED(sample, rill_pair, i) {
    uint64_t seed = i;
    const uint64_t bits = random_bits(&seed);
    return (rill_pair){(double)(int8_t)bits / 8,
                       ldexp((double)(int32_t)(bits >> 8), (int)(bits >> 56) - 128)};
}

RILL_MAPPER(x_of, rill_pair, double, p) {
    return p.x;
}
RILL_MAPPER(y_of, rill_pair, double, p) {
    return p.y;
}
RILL_MAPPER(digit_of, rill_pair, int16_t, p) {
    return (int16_t)(abs((int)p.x) % KEYS);
}
RILL_KEY(by_x, rill_pair, double, p) {
    return p.x;
}
RILL_KEY(by_whole_x, rill_pair, int32_t, p) {
    return (int32_t)p.x;
}
RILL_KEY(by_word, rill_pair, const char *, p) {
    return p.x < -9 ? "" : p.x < 3 ? "low" : "high";
}
RILL_PREDICATE(upper, rill_pair, p) {
    return p.y > 0;
}

typedef struct results {
    rill_histogram plain, weighted;
    uint64_t digits[KEYS];
    rill_ranking top;
    RILL_LOCATED(rill_pair) least;
    rill_pair_summary pairs;
    double dot, each[2];
    rill_groups sums, summaries, words, sides, set, shared;
    rill_array list;
} results;

static rill_collector *all_kinds(size_t bins, size_t k) {
    rill_collector *parts[PARTS] = {
        rill_mapping(x_of, NULL, rill_binning(rill_uniform_bins(bins, -9, 9))),
        rill_weighted_binning(rill_uniform_bins(4, -9, 9)),
        rill_mapping(digit_of, NULL, rill_counting_keys(KEYS)),
        rill_ranking_top(k, by_x, NULL),
        rill_locating_min(by_x, NULL),
        rill_summarizing_pairs(),
        rill_summing_products(),
        rill_summing_each(2),
        rill_grouping_by(by_whole_x, NULL, rill_mapping(y_of, NULL, rill_summing())),
        rill_grouping_by(by_whole_x, NULL, rill_mapping(y_of, NULL, rill_summarizing())),
        rill_grouping_by_text(by_word, NULL, rill_weighted_averaging()),
        rill_partitioning_by(upper, NULL, rill_counting()),
        rill_mapping(x_of, NULL, rill_to_set()),
        rill_grouping_by_concurrent(by_whole_x, NULL,
                                    rill_mapping(digit_of, NULL, rill_averaging())),
        rill_mapping(digit_of, NULL, rill_to_list())};
    return rill_teeing(parts, PARTS);
}

static void free_results(results *r) {
    rill_histogram_free(&r->plain);
    rill_histogram_free(&r->weighted);
    rill_ranking_free(&r->top);
    rill_array_free(&r->list);
    for (rill_groups **g = (rill_groups *[]){&r->sums, &r->summaries, &r->words, &r->sides, &r->set,
                                             &r->shared, NULL};
         *g; g++)
        rill_groups_free(*g);
}

static bool same(const void *a, const void *b, size_t bytes) {
    return !bytes || memcmp(a, b, bytes) == 0;
}

static bool same_groups(const rill_groups *a, const rill_groups *b) {
    return a->count == b->count && same(a->keys, b->keys, a->count * a->key_type.size) &&
           same(a->values, b->values, a->count * a->value_type.size);
}

static void check_like_one_run(rill_partial *partial, size_t n) {
    results a = {0};
    results b = {0};
    rill_stream s = rill_tabulate(n, sample, NULL);
    if (!CHECK_OK(rill_partial_finish(partial, &a, sizeof a)) ||
        !CHECK_OK(rill_collect(&s, all_kinds(6, 7), &b, sizeof b)))
        return;
    CHECK(same(a.plain.counts, b.plain.counts, 6 * 8) && a.plain.below == b.plain.below);
    CHECK(same(a.weighted.weights, b.weighted.weights, 4 * 8) &&
          same(a.digits, b.digits, sizeof a.digits));
    CHECK_BITS(a.weighted.weight_above, b.weighted.weight_above);
    CHECK(a.top.count == b.top.count && same(a.top.positions, b.top.positions, a.top.count * 8) &&
          same(a.top.values, b.top.values, a.top.count * sizeof(rill_pair)));
    CHECK(same(&a.least, &b.least, offsetof(results, sums) - offsetof(results, least)));
    CHECK(same_groups(&a.sums, &b.sums) && same_groups(&a.sides, &b.sides) &&
          same_groups(&a.set, &b.set));
    CHECK(a.words.count == b.words.count &&
          same(a.words.values, b.words.values, a.words.count * 8));
    CHECK(a.list.count == n && same(a.list.data, b.list.data, n * 2));
    CHECK(a.summaries.count == b.summaries.count && a.shared.count == b.shared.count);
    for (size_t i = 0; i < b.summaries.count; i++) {
        const int32_t *key = (const int32_t *)b.summaries.keys + i;
        const rill_summary *got = rill_groups_find(&a.summaries, key);
        const rill_summary *want = (const rill_summary *)b.summaries.values + i;
        CHECK(got && same(got, want, offsetof(rill_summary, kind)));
        CHECK(same(rill_groups_find(&a.shared, key), rill_groups_find(&b.shared, key), 8));
    }
    free_results(&a);
    free_results(&b);
}

static rill_status merged(size_t n, uint64_t shards, int threads, rill_partial **all) {
    rill_status status = RILL_OK;
    *all = NULL;
    for (uint64_t k = 0; k < shards && !status; k++) {
        rill_partial *one = NULL;
        rill_array bytes = {0};
        rill_stream s = rill_tabulate(n, sample, NULL);
        rill_shard(rill_grain(on_threads(&s, threads), n / 20 + 1), k, shards);
        status = rill_collect_partial(&s, all_kinds(6, 7), k ? &one : all);
        if (!status && k) status = rill_partial_encode(one, &bytes);
        if (!status && k) status = rill_partial_absorb(*all, bytes.data, bytes.count);
        rill_array_free(&bytes);
        rill_partial_free(one);
    }
    return status;
}

TEST(every_kind_of_state_merges_exactly) {
    for (size_t n = 3; n < 40000; n *= 100)
        for (uint64_t shards = 1; shards < 8; shards += 2) {
            rill_partial *all;
            if (CHECK_OK(merged(n, shards, (int)shards - 1, &all))) check_like_one_run(all, n);
        }
}

/* This file must never be regenerated: users have parts like it. */
TEST(version_1_states_still_load) {
    rill_partial *all = NULL;
    const char *const path = FIXTURES "/v1-states.part";
    CHECK_FAILS(rill_merge_parts(&path, 1, all_kinds(5, 7), &all), RILL_ERR_FORMAT, "other bins");
    CHECK_FAILS(rill_merge_parts(&path, 1, all_kinds(6, 8), &all), RILL_ERR_FORMAT,
                "another ranking");
    if (CHECK_OK(rill_merge_parts(&path, 1, all_kinds(6, 7), &all))) check_like_one_run(all, 40);
}

/* Below the checksum, as if a damaged part had been given a new one. */
static rill_status load_and_finish(const uint8_t *bytes, size_t size) {
    rill_partial *partial = NULL;
    results r;
    rill_status status = rill_partial_new(all_kinds(6, 7), RILL_TYPE(rill_pair), &partial);
    if (!status)
        status = rill_partial_add(partial, &(rill_part_head){.type = RILL_TYPE(rill_pair)},
                                  &(rill_decoder){.next = bytes, .left = size});
    if (status)
        rill_partial_free(partial);
    else if (!(status = rill_partial_finish(partial, &r, sizeof r)))
        free_results(&r);
    return status;
}

TEST(a_damaged_state_never_crashes) {
    rill_partial *all;
    rill_encoder e = {0};
    if (!CHECK_OK(merged(3, 1, 0, &all))) return;
    rill_state_save(all->collector, all->state, &e);
    CHECK_OK(load_and_finish(e.bytes, e.size));
    for (size_t i = 0; i < e.size; i++) {
        CHECK_FAILS(load_and_finish(e.bytes, i), RILL_ERR_FORMAT, "");
        const uint8_t flip = i % 2 ? 0x80 : 0x7f;
        e.bytes[i] ^= flip;
        const rill_status status = load_and_finish(e.bytes, e.size);
        CHECK(status == RILL_OK || status == RILL_ERR_FORMAT || status == RILL_ERR_EMPTY);
        e.bytes[i] ^= flip;
    }
    free(e.bytes);
    rill_partial_free(all);
}

static rill_status two_shards(int threads) {
    rill_partial *all;
    const rill_status status = merged(2, 2, threads, &all);
    rill_partial_free(all);
    return status;
}

TEST(states_survive_failed_allocations) {
    fail_each_allocation(two_shards);
}

TEST(a_bare_list_is_kept_as_a_state) {
    FOR_THREADS(t) {
        rill_partial *partial = NULL;
        rill_array list = {0};
        rill_stream s = rill_range(0, 1000);
        if (CHECK_OK(rill_collect_partial(on_threads(&s, t), rill_to_list(), &partial)) &&
            CHECK_OK(rill_partial_finish(partial, &list, sizeof list)))
            CHECK(list.count == 1000 && ((const int64_t *)list.data)[999] == 999);
        rill_array_free(&list);
    }
}
