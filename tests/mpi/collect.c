/* Each rank compares the result with its own run over all the data. */
#include "tests/mpi/world.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

RILL_INDEXED(sample, double, i) {
    uint64_t seed = i % 5000; /* so the extremes tie across ranks */
    const uint64_t bits = random_bits(&seed);
    return ldexp((double)(int32_t)bits, (int)(bits >> 57) - 90);
}

RILL_KEY(by_scale, double, int32_t, x) {
    return ilogb(x);
}

typedef struct results {
    rill_summary summary;
    double sum;
    RILL_LOCATED(double) most;
    rill_histogram histogram;
    rill_ranking top;
    rill_groups groups;
} results;

static rill_collector *everything(void) {
    rill_collector *parts[] = {rill_summarizing(),
                               rill_summing(),
                               rill_locating_max(NULL, NULL),
                               rill_binning(rill_uniform_bins(17, -1, 1)),
                               rill_ranking_top(9, NULL, NULL),
                               rill_grouping_by(by_scale, NULL, rill_summing())};
    return rill_teeing(parts, 6);
}

static void release(results *r) {
    rill_histogram_free(&r->histogram);
    rill_ranking_free(&r->top);
    rill_groups_free(&r->groups);
}

static bool same(const void *a, const void *b, size_t size) {
    return memcmp(a, b, size) == 0;
}

static void compare(results *got, const results *want) {
    CHECK_INT(got->summary.count, want->summary.count);
    CHECK_INT(got->summary.argmin, want->summary.argmin);
    CHECK_BITS(got->summary.mean, want->summary.mean);
    CHECK_BITS(got->summary.variance, want->summary.variance);
    CHECK_BITS(got->sum, want->sum);
    CHECK(same(&got->most, &want->most, sizeof got->most));
    CHECK(same(got->histogram.counts, want->histogram.counts, 17 * sizeof(uint64_t)));
    CHECK_INT(got->histogram.above, want->histogram.above);
    if (CHECK_INT(got->top.count, want->top.count))
        CHECK(same(got->top.positions, want->top.positions, got->top.count * sizeof(uint64_t)));
    if (CHECK_INT(got->groups.count, want->groups.count)) {
        CHECK(same(got->groups.keys, want->groups.keys, got->groups.count * sizeof(int32_t)));
        CHECK(same(got->groups.values, want->groups.values, got->groups.count * sizeof(double)));
    }
    release(got);
}

static results alone(size_t n) {
    results r = {0};
    rill_stream s = rill_tabulate(n, sample, NULL);
    CHECK_OK(rill_collect(&s, everything(), &r, sizeof r));
    return r;
}

static rill_status together(size_t n, int threads, MPI_Comm comm, results *out) {
    rill_stream s = rill_tabulate(n, sample, NULL);
    on_threads(rill_mpi_shard(&s, comm), threads);
    return rill_mpi_collect(&s, everything(), comm, out, sizeof *out);
}

TEST(a_null_communicator_is_refused) {
    results r;
    world();
    CHECK_FAILS(together(5, 0, MPI_COMM_NULL, &r), RILL_ERR_ARGUMENT, "communicator is null");
}

TEST(gives_the_bits_of_one_process) {
    static const size_t sizes[] = {1, 3, 300001};
    for (size_t i = 0; i < 3; i++) {
        results want = alone(sizes[i]), got;
        FOR_THREADS(t) {
            if (CHECK_OK(together(sizes[i], t, world(), &got))) compare(&got, &want);
        }
        release(&want);
    }
}

TEST(pairs_of_integers_are_not_read_as_doubles) {
    double dot;
    rill_stream x = rill_range(0, 9), y = rill_range(0, 9);
    rill_stream s = rill_zip_strict(rill_as_f64(&x), &y);
    rill_mpi_shard(&s, world());
    CHECK_FAILS(rill_mpi_collect(&s, rill_summing_products(), world(), &dot, sizeof dot),
                RILL_ERR_TYPE, "{f64, i64}");
}

TEST(empty_ranks_add_no_zero) {
    const double values[] = {-4, -2};
    rill_summary summary;
    rill_stream s = rill_of_f64(values, 2);
    rill_mpi_shard(&s, world());
    CHECK_OK(rill_mpi_collect(&s, rill_summarizing(), world(), &summary, sizeof summary));
    CHECK_BITS(summary.max, -2);
    CHECK_BITS(summary.mean, -3);
    s = rill_of_f64(values, 0);
    CHECK_FAILS(rill_mpi_collect(&s, rill_averaging(), world(), &summary.mean, sizeof(double)),
                RILL_ERR_EMPTY, "");
}

TEST(takes_each_ranks_own_data_in_rank_order) {
    MPI_Comm backwards;
    MPI_Comm_split(world(), 0, -rank, &backwards);
    rill_array list;
    rill_stream s = rill_range_closed(rank, rank);
    if (CHECK_OK(rill_mpi_collect(&s, rill_to_list(), backwards, &list, sizeof list))) {
        CHECK_INT(list.count, ranks);
        for (size_t i = 0; i < list.count; i++)
            CHECK_INT(((int64_t *)list.data)[i], (size_t)ranks - 1 - i);
        rill_array_free(&list);
    }
    PMPI_Comm_free(&backwards);
}

TEST(leaves_the_callers_messages_alone) {
    int sent = 42, received = 0;
    MPI_Request request;
    MPI_Irecv(&received, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, world(), &request);
    results r;
    if (CHECK_OK(together(100, 0, world(), &r))) release(&r);
    MPI_Send(&sent, 1, MPI_INT, rank, 0, world());
    seen.objects++; /* this request, which is about to end */
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    CHECK_INT(received, 42);
}

RILL_PREDICATE_WITH(allowed, int64_t, x, int64_t, bad) {
    return RILL_REQUIRE(x != *bad);
}

TEST(a_failure_on_one_rank_returns_on_all) {
    world();
    for (int64_t bad = 0; bad < ranks; bad++) {
        char words[32];
        uint64_t count = 7;
        (void)snprintf(words, sizeof words, "rank %d: ", (int)bad);
        rill_stream s = rill_range(0, ranks);
        rill_filter(rill_mpi_shard(&s, world()), allowed, &bad);
        CHECK_FAILS(rill_mpi_collect(&s, rill_counting(), world(), &count, sizeof count),
                    RILL_ERR_CALLBACK, words);
        CHECK_INT(count, 7);
    }
}

TEST(ranks_that_disagree_fail_together) {
    double out;
    world();
    rill_stream s = rill_range(0, 9);
    rill_collector *c = rank == ranks - 1 ? rill_summing() : rill_averaging();
    CHECK_FAILS(rill_mpi_collect(&s, c, world(), &out, sizeof out),
                ranks > 1 ? RILL_ERR_FORMAT : RILL_OK, "");
    s = rill_range(0, 9);
    out = -1;
    CHECK_FAILS(rill_mpi_collect(&s, rill_summing(), world(), &out, rank ? sizeof out : 4),
                RILL_ERR_TYPE, "rank 0");
    CHECK_BITS(out, -1);
}

static results of_forty;

static rill_status collect_forty(void) {
    results got;
    const rill_status status = together(40, 0, world(), &got);
    if (status == RILL_OK) compare(&got, &of_forty);
    return status;
}

TEST(running_out_of_memory_on_one_rank_returns_on_all) {
    of_forty = alone(40);
    fail_allocations_of_one_rank(collect_forty);
    release(&of_forty);
}

/* A polynomial hash, which notices any change of order. */
typedef struct hash {
    uint64_t value, scale;
} hash;

RILL_ACCUMULATOR(hash_add, hash, h, int64_t, x) {
    *h = (hash){h->value * 31 + (uint64_t)x, h->scale * 31};
}
RILL_COMBINER(hash_join, hash, left, right) {
    *left = (hash){left->value * right->scale + right->value, left->scale * right->scale};
}
static rill_status hash_supply(const void *ctx, void *state) {
    (void)ctx;
    *(hash *)state = (hash){0, 1};
    return RILL_OK;
}
static size_t hash_size(const void *ctx, const void *state) {
    (void)ctx, (void)state;
    return sizeof(hash);
}
static rill_status hash_save(const void *ctx, const void *state, void *bytes) {
    (void)ctx;
    memcpy(bytes, state, sizeof(hash));
    return RILL_OK;
}
static rill_status hash_load(const void *ctx, void *state, const void *bytes, size_t size) {
    (void)ctx;
    memcpy(state, bytes, size);
    return RILL_OK;
}

TEST(merges_a_users_collector_that_can_be_saved) {
    rill_collector_def def = {.struct_size = sizeof def,
                              .accumulator = hash_add,
                              .combiner = hash_join,
                              .supply = hash_supply};
    hash got;
    rill_stream s = rill_range(0, 1000);
    CHECK_FAILS(rill_mpi_collect(&s, rill_collector_of(&def, NULL), world(), &got, sizeof got),
                RILL_ERR_ARGUMENT, "saved");
    def.saved_size = hash_size, def.save = hash_save, def.load = hash_load;
    s = rill_range(0, 1000);
    rill_mpi_shard(&s, world());
    CHECK_OK(rill_mpi_collect(&s, rill_collector_of(&def, NULL), world(), &got, sizeof got));
    uint64_t want = 0;
    for (uint64_t x = 0; x < 1000; x++) want = want * 31 + x;
    CHECK_INT(got.value, want);
}
