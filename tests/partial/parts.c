/* Shards, partial results and saved parts. */
#include "tests/support/scenario.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#ifndef FIXTURES
#define FIXTURES "tests/partial/fixtures"
#endif

/* Spread over the whole exponent range, with both signs, and the same on every machine. */
RILL_INDEXED(wild, double, i) {
    uint64_t seed = i;
    const uint64_t bits = random_bits(&seed);
    return i % 11 == 3 ? NAN : ldexp((double)(int32_t)bits, (int)(bits >> 32) % 1500 / 2 - 300);
}

RILL_MAPPER(sign_of, double, int64_t, x) {
    return x < 0 ? -1 : 1;
}
RILL_REDUCER(last_of, double, a, b) {
    return b;
}

typedef struct results {
    rill_summary summary, signs;
    double sum, mean, min, last;
    int64_t sign_sum;
    uint64_t count;
} results;

static rill_collector *everything(void) {
    rill_collector *parts[] = {rill_summarizing(),
                               rill_mapping(sign_of, NULL, rill_summarizing()),
                               rill_summing(),
                               rill_averaging(),
                               rill_minimizing(),
                               rill_reducing(last_of, NULL, NULL),
                               rill_mapping(sign_of, NULL, rill_summing_i64()),
                               rill_counting()};
    return rill_teeing(parts, 8);
}

static rill_stream numbers(size_t n, int threads) {
    rill_stream s = rill_tabulate(n, wild, NULL);
    return *rill_drop_nan(on_threads(&s, threads));
}

static void check_like_one_run(rill_partial *partial, size_t n) {
    results got = {0};
    results want = {0};
    rill_stream s = numbers(n, 0);
    CHECK_OK(rill_collect(&s, everything(), &want, sizeof want));
    CHECK_OK(rill_partial_finish(partial, &got, sizeof got));
    CHECK(got.summary.argmax == want.summary.argmax && got.summary.argmin == want.summary.argmin);
    CHECK_BITS(got.summary.variance, want.summary.variance);
    CHECK_BITS(got.summary.sum, want.sum);
    CHECK_BITS(got.signs.variance, want.signs.variance);
    CHECK(memcmp(&got.sum, &want.sum, sizeof got - offsetof(results, sum)) == 0);
}

static rill_status shard_of(size_t n, uint64_t k, uint64_t shards, int threads,
                            rill_partial **out) {
    rill_stream s = numbers(n, threads);
    const rill_status status = rill_collect_partial(rill_shard(&s, k, shards), everything(), out);
    if (!status) rill_partial_counters(*out)[1] = k + 1;
    return status;
}

TEST(absorbed_shards_equal_one_run) {
    const size_t sizes[] = {2, 1000, 300000};
    for (size_t i = 0; i < 3; i++)
        for (uint64_t shards = 1; shards < 9; shards += 3) {
            rill_partial *all = NULL;
            CHECK_OK(shard_of(sizes[i], 0, shards, 0, &all));
            for (uint64_t k = 1; k < shards; k++) {
                rill_partial *one = NULL;
                rill_array bytes = {0};
                CHECK_OK(shard_of(sizes[i], k, shards, (int)k, &one));
                CHECK_OK(rill_partial_encode(one, &bytes));
                CHECK_OK(rill_partial_absorb(all, bytes.data, bytes.count));
                rill_array_free(&bytes);
                rill_partial_free(one);
            }
            CHECK_INT(rill_partial_counters(all)[1], shards * (shards + 1) / 2);
            check_like_one_run(all, sizes[i]);
        }
}

RILL_CONSUMER_WITH(tick, int64_t, x, atomic_int *, seen) {
    ++**seen;
}

TEST(a_shard_reads_only_its_part) {
    atomic_int seen = 0;
    atomic_int *context = &seen;
    rill_summary summary;
    rill_stream s = rill_range(0, 10);
    CHECK_OK(rill_summarize(rill_shard(rill_peek(&s, tick, &context), 2, 3), &summary));
    CHECK(seen == 4 && summary.argmin == 6 && summary.argmax == 9);
    s = rill_range(0, 10);
    CHECK_OK(rill_summarize(rill_shard(rill_sorted_reversed(&s), 0, 5), &summary));
    CHECK_BITS(summary.sum, 17.0);
    s = rill_range(0, 10);
    CHECK_FAILS(rill_summarize(rill_shard(&s, 3, 3), &summary), RILL_ERR_ARGUMENT, "count from 0");
    s = numbers(10, 0);
    CHECK_FAILS(rill_summarize(rill_shard(rill_skip(&s, 1), 0, 3), &summary), RILL_ERR_ARGUMENT,
                "known size");
}

static char folder[64];
static char names[4][80];
static const char *const paths[] = {names[0], names[1], names[2], names[3]};

static void make_folder(void) {
    (void)snprintf(folder, sizeof folder, "parts-XXXXXX");
    CHECK(mkdtemp(folder) != NULL);
    for (int i = 0; i < 4; i++) (void)snprintf(names[i], sizeof names[i], "%s/p%d", folder, i);
}

/* Fails if anything else was left in it. */
static void remove_folder(void) {
    for (int i = 0; i < 4; i++) (void)unlink(names[i]);
    CHECK(rmdir(folder) == 0);
}

static rill_status save(const char *path, size_t n, uint64_t k, uint64_t shards,
                        const char *label) {
    rill_partial *partial = NULL;
    rill_status status = shard_of(n, k, shards, 0, &partial);
    if (!status) status = rill_save_part(partial, path, label);
    rill_partial_free(partial);
    return status;
}

static rill_status merge(const char *const *these, size_t n) {
    rill_partial *partial = NULL;
    const rill_status status = rill_merge_parts(these, n, everything(), &partial);
    rill_partial_free(partial);
    return status;
}

TEST(parts_merge_in_any_order_and_strays_are_named) {
    rill_partial *partial = NULL;
    make_folder();
    for (uint64_t k = 0; k < 3; k++) CHECK_OK(save(paths[k], 500, 2 - k, 3, "job"));
    CHECK_OK(rill_merge_parts(paths, 3, everything(), &partial));
    check_like_one_run(partial, 500);

    CHECK_FAILS(merge(paths, 2), RILL_ERR_FORMAT, "shard 0/3 is missing");
    CHECK_FAILS(merge(paths, 4), RILL_ERR_IO, "p3: cannot be read");
    CHECK_OK(save(paths[3], 500, 1, 3, "job"));
    CHECK_FAILS(merge(paths, 4), RILL_ERR_FORMAT, "p3: is a duplicate of");
    CHECK_OK(save(paths[2], 500, 0, 3, "other"));
    CHECK_FAILS(merge(paths, 3), RILL_ERR_FORMAT, "p2: is of another job");
    CHECK_OK(save(paths[2], 501, 0, 3, "job"));
    CHECK_FAILS(merge(paths, 3), RILL_ERR_FORMAT, "number of elements differs");
    CHECK_OK(save(paths[0], 500, 0, 1, NULL));
    CHECK_FAILS(rill_merge_parts(paths, 1, rill_summing(), &partial), RILL_ERR_FORMAT,
                "p0: was made by another collector");
    CHECK(truncate(paths[0], 200) == 0);
    CHECK_FAILS(merge(paths, 1), RILL_ERR_FORMAT, "p0: is damaged: it has 200 bytes");
    CHECK_FAILS(merge((const char *[]){folder}, 1), RILL_ERR_IO, "not a regular file");
    remove_folder();
}

static rill_status merge_labelled(const char *a, const char *b, const char *c) {
    const char *const labels[] = {a, b, c};
    rill_status status = RILL_OK;
    for (uint64_t k = 0; k < 3 && !status; k++) status = save(paths[k], 5, k, 3, labels[k]);
    return status ? status : merge(paths, 3);
}

TEST(annexes_may_be_absent_and_only_notes_may_differ) {
    make_folder();
    CHECK_OK(merge_labelled("job", "job\fnotes\na", "job\fnotes\nb"));
    CHECK_OK(merge_labelled("job\fnotes\na", "job\fx\fnotes\nb", "job\fx"));
    CHECK_FAILS(merge_labelled("job", "job\fx", "job\fy"), RILL_ERR_FORMAT, "p2: is of another");
    CHECK_FAILS(merge_labelled("job", "job\fnotes", "job\fnote"), RILL_ERR_FORMAT, "p2: is of");
    CHECK_FAILS(merge_labelled("job\fnotes\n", "job", "jobs\fnotes\n"), RILL_ERR_FORMAT,
                "p2: is of");
    remove_folder();
}

TEST(any_changed_byte_is_noticed) {
    rill_partial *partial = NULL;
    rill_array bytes = {0};
    CHECK_OK(shard_of(5, 0, 1, 0, &partial));
    CHECK_OK(rill_partial_encode(partial, &bytes));
    CHECK_OK(rill_partial_replace(partial, bytes.data, bytes.count));
    check_like_one_run(partial, 5);
    for (size_t i = 0; i < bytes.count; i++) {
        CHECK_OK(shard_of(5, 0, 1, 0, &partial));
        ((uint8_t *)bytes.data)[i] ^= 0x10;
        CHECK_FAILS(rill_partial_absorb(partial, bytes.data, bytes.count), RILL_ERR_FORMAT,
                    "the encoded");
        ((uint8_t *)bytes.data)[i] ^= 0x10;
        CHECK_FAILS(rill_partial_finish(partial, &(results){0}, sizeof(results)), RILL_ERR_ARGUMENT,
                    "spoilt");
    }
    rill_array_free(&bytes);
}

TEST(a_failed_write_leaves_the_old_part_and_nothing_else) {
    struct rlimit old;
    char *label = NULL;
    make_folder();
    CHECK_OK(save(paths[0], 500, 0, 1, "old"));
    CHECK(getrlimit(RLIMIT_FSIZE, &old) == 0 && signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
    const bool limited = setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, old.rlim_max}) == 0;
    const rill_status status = save(paths[0], 500, 0, 1, "new");
    CHECK(setrlimit(RLIMIT_FSIZE, &old) == 0 && limited);
    CHECK_FAILS(status, RILL_ERR_IO, "p0: cannot be saved");
    CHECK(rill_part_label(paths[0], &label) == RILL_OK && strcmp(label, "old") == 0);
    free(label);
    remove_folder();
}

/* These two files must never be regenerated: users have parts like them. */
TEST(version_1_parts_still_merge) {
    rill_partial *partial = NULL;
    CHECK_OK(rill_merge_parts((const char *[]){FIXTURES "/v1-1.part", FIXTURES "/v1-0.part"}, 2,
                              everything(), &partial));
    check_like_one_run(partial, 100);
}

RILL_ACCUMULATOR(xor_in, uint64_t, bits, int64_t, x) {
    *bits ^= (uint64_t)x * 0x9e3779b97f4a7c15U;
}
RILL_COMBINER(xor_both, uint64_t, left, right) {
    *left ^= *right;
}

static size_t eight(const void *ctx, const void *state) {
    (void)ctx, (void)state;
    return 8;
}
static rill_status put(const void *ctx, const void *state, void *bytes) {
    (void)ctx;
    memcpy(bytes, state, 8);
    return RILL_OK;
}
static rill_status get(const void *ctx, void *state, const void *bytes, size_t size) {
    return size == 8 ? put(ctx, bytes, state) : RILL_ERR_FORMAT;
}

TEST(a_callers_collector_is_saved_if_it_says_how) {
    const rill_collector_def def = {.struct_size = sizeof def,
                                    .accumulator = xor_in,
                                    .combiner = xor_both,
                                    .saved_size = eight,
                                    .save = put,
                                    .load = get};
    rill_partial *partial = NULL;
    rill_array bytes = {0};
    uint64_t bits = 1;
    rill_stream s = rill_range(1, 3);
    CHECK_OK(rill_collect_partial(&s, rill_collector_of(&def, NULL), &partial));
    CHECK_OK(rill_partial_encode(partial, &bytes));
    for (int i = 0; i < 2; i++) CHECK_OK(rill_partial_absorb(partial, bytes.data, bytes.count));
    CHECK(rill_partial_finish(partial, &bits, 8) == RILL_OK &&
          bits == (0x9e3779b97f4a7c15U ^ 2 * 0x9e3779b97f4a7c15U));
    rill_array_free(&bytes);

    s = rill_range(1, 3);
    rill_collector *parts[] = {rill_counting(), rill_accumulating(xor_in, xor_both, NULL, NULL)};
    CHECK_FAILS(rill_collect_partial(&s, rill_teeing(parts, 2), &partial), RILL_ERR_ARGUMENT,
                "cannot be saved");
}

static rill_status save_and_merge(int threads) {
    const rill_status status = save(paths[0], 9 + (size_t)threads, 0, 1, "job");
    return status ? status : merge(paths, 1);
}

TEST(parts_survive_failed_allocations) {
    make_folder();
    fail_each_allocation(save_and_merge);
    remove_folder();
}
