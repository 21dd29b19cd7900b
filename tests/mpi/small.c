/* Results that the first collective carries, and the communicator's duplicate. */
#include "io/partial.h"
#include "tests/mpi/world.h"

#include <math.h>
#include <stdatomic.h>
#include <string.h>

RILL_INDEXED(noise, double, i) {
    uint64_t seed = i % 50; /* so the extremes tie across ranks */
    const uint64_t bits = random_bits(&seed);
    return ldexp((double)(int32_t)bits, (int)(bits >> 58) - 60);
}

typedef struct four {
    double of[4];
} four;

RILL_INDEXED(four_of, four, i) {
    const double x = 1 / (double)(i + 1);
    return (four){{x, -x * x, x - 0.1, (double)(i % 7)}};
}

RILL_INDEXED(pair_of, rill_pair, i) {
    return (rill_pair){1 / (double)(i + 1), (double)i - 0.3};
}

static rill_collector *locating(void) {
    return rill_locating_max(NULL, NULL);
}

static rill_collector *summing_four(void) {
    return rill_summing_each(4);
}

static rill_collector *reducing_four(void) {
    return rill_reducing_each(
        (const rill_op[]){RILL_OP_SUM, RILL_OP_VARIANCE, RILL_OP_MIN, RILL_OP_ARGMAX}, 4);
}

static const struct {
    rill_collector *(*make)(void);
    const rill_indexed *source;
    size_t size;
} small[] = {{rill_counting, noise, 8},
             {rill_summing, noise, 8},
             {rill_averaging, noise, 8},
             {rill_minimizing, noise, 8},
             {rill_maximizing, noise, 8},
             {locating, noise, 16},
             {rill_summarizing, noise, sizeof(rill_summary)},
             {rill_summing_products, pair_of, 8},
             {rill_summarizing_pairs, pair_of, sizeof(rill_pair_summary)},
             {summing_four, four_of, sizeof(four)},
             {reducing_four, four_of, sizeof(four)}};
enum { SMALL = sizeof small / sizeof *small };

static size_t which;
static size_t length;
static rill_summary want;

static void choose(size_t collector, size_t elements) {
    which = collector, length = elements;
    memset(&want, 0, sizeof want);
    rill_stream s = rill_tabulate(length, small[which].source, NULL);
    CHECK_OK(rill_collect(&s, small[which].make(), &want, small[which].size));
}

static rill_status collect_on(MPI_Comm comm) {
    rill_summary got;
    memset(&got, 0, sizeof got);
    rill_stream s = rill_tabulate(length, small[which].source, NULL);
    const rill_status status = rill_mpi_collect(rill_mpi_shard(&s, comm), small[which].make(), comm,
                                                &got, small[which].size);
    /* A summary has padding after its kind. */
    if (!status) CHECK(!memcmp((char *)&got, (char *)&want, offsetof(rill_summary, kind)));
    return status;
}

TEST(small_results_take_one_collective) {
    choose(0, 1);
    CHECK_OK(collect_on(world()));
    for (size_t i = 0; i < SMALL; i++)
        for (size_t n = 2; n < 1000; n *= 100) {
            choose(i, n);
            const int64_t before = seen.calls;
            CHECK_OK(collect_on(world()));
            CHECK_THAT(seen.calls == before + 1, "collector %zu made more calls", i);
        }
}

static rill_status collect_on_the_world(void) {
    return collect_on(world());
}

static rill_status collect_twice_on_a_new_communicator(void) {
    MPI_Comm comm;
    MPI_Comm_dup(world(), &comm);
    const rill_status first = collect_on(comm);
    const rill_status second = collect_on(comm);
    MPI_Comm_free(&comm);
    return first ? first : second;
}

TEST(small_results_survive_failed_allocations) {
    choose(1, 9);
    CHECK_OK(collect_on(world()));
    const int64_t before = seen.objects;
    fail_allocations_of_one_rank(collect_twice_on_a_new_communicator);
    CHECK_INT(seen.objects, before);
    for (size_t i = 0; i < SMALL; i++) {
        choose(i, 9);
        fail_allocations_of_one_rank(collect_on_the_world);
    }
}

static double collected(rill_collector *c, const double *values, size_t n) {
    double result = -1;
    rill_stream s = rill_of_f64(values, n);
    CHECK_OK(rill_mpi_collect(rill_mpi_shard(&s, world()), c, world(), &result, sizeof result));
    return result;
}

TEST(small_results_at_the_margins) {
    CHECK_BITS(collected(rill_summing(), (double[]){1e300, 3, -1e300}, 3), 3);
    CHECK_BITS(collected(rill_summing(), (double[]){2, NAN, 5}, 3), NAN);
    CHECK_BITS(collected(rill_maximizing(), (double[]){0.0, -0.0}, 2), 0.0);
    CHECK_BITS(collected(rill_maximizing(), (double[]){-0.0, 0.0}, 2), 0.0);
    int64_t sum = 7;
    rill_stream s = rill_of_i64((int64_t[]){INT64_MAX, 1}, 2);
    CHECK_FAILS(rill_mpi_collect(rill_mpi_shard(&s, world()), rill_summing_i64(), world(), &sum, 8),
                RILL_ERR_OVERFLOW, "rank 0: summing_i64");
    CHECK_INT(sum, 7);
}

/* Each state fits alone, and not once it spans both ends of the range. */
TEST(states_that_outgrow_the_first_collective_go_on) {
    const four rows[] = {
        {{1e300, 1e300, 1e300, 1}}, {{1e-300, 1e-300, 1e-300, 1}}, {{-1e300, -1e300, 0, 1}}};
    four got;
    rill_stream s = rill_of(rows, 3, RILL_TYPE(four));
    rill_mpi_shard(&s, world());
    if (!CHECK_OK(rill_mpi_collect(&s, summing_four(), world(), &got, sizeof got))) return;
    CHECK(got.of[0] == 1e-300 && got.of[1] == 1e-300 && got.of[2] == 1e300 && got.of[3] == 3);
}

/* The shard that the partial of shard k of n is saved as, once the ranks have merged theirs. */
static rill_shard_info shard_after_merge(rill_collector *c, int k, int n) {
    rill_partial *partial = NULL;
    rill_array bytes = {0};
    rill_part_head head = {0};
    rill_stream s = rill_range(0, 9);
    const rill_status own =
        rill_collect_partial(rill_shard(&s, (uint64_t)k, (uint64_t)n), c, &partial);
    if (CHECK_OK(rill_mpi_merge(own, partial, world())) &&
        CHECK_OK(rill_partial_encode(partial, &bytes)))
        CHECK_OK(rill_part_open(bytes.data, bytes.count, &head, &(rill_decoder){0}));
    rill_array_free(&bytes);
    rill_partial_free(partial);
    return head.shard;
}

TEST(a_merge_is_a_whole_job_or_the_shard_that_all_ranks_had) {
    rill_collector *(*const makers[])(void) = {rill_summing, rill_to_list};
    world();
    for (size_t i = 0; i < 2; i++) {
        const rill_shard_info whole = shard_after_merge(makers[i](), rank, ranks);
        CHECK(whole.index == 0 && whole.count == 1);
        const rill_shard_info same = shard_after_merge(makers[i](), 2, 3);
        CHECK(same.index == 2 && same.count == 3 && same.whole == 9);
    }
}

TEST(shards_of_streams_of_different_sizes_fail_all) {
    world();
    for (int odd = 0; odd < ranks && ranks > 1; odd++) {
        double sum = -1;
        rill_array list;
        const int64_t size = rank == odd ? 99 : 100;
        rill_stream s = rill_range(0, size);
        CHECK_FAILS(rill_mpi_collect(rill_mpi_shard(&s, world()), rill_summing(), world(), &sum, 8),
                    RILL_ERR_FORMAT, "different sizes");
        CHECK_BITS(sum, -1);
        s = rill_range(0, size);
        CHECK_FAILS(rill_mpi_collect(rill_mpi_shard(&s, world()), rill_to_list(), world(), &list,
                                     sizeof list),
                    RILL_ERR_FORMAT, "different sizes");
        /* One rank has a stream to itself, and the others share another. */
        s = rill_range(0, size);
        if (rank != odd) rill_shard(&s, (uint64_t)(rank - (rank > odd)), (uint64_t)ranks - 1);
        CHECK_OK(rill_mpi_collect(&s, rill_summing(), world(), &sum, sizeof sum));
        CHECK_BITS(sum, 4851 + 4950);
    }
}

TEST(a_merge_adds_the_counters_and_can_be_repeated) {
    rill_partial *partial = NULL;
    rill_stream s = rill_range(0, 5);
    world();
    if (!CHECK_OK(rill_collect_partial(&s, rill_summing(), &partial))) return;
    rill_partial_counters(partial)[3] = 2;
    for (int i = 0; i < 2; i++) CHECK_OK(rill_mpi_merge(RILL_OK, partial, world()));
    CHECK_INT(rill_partial_counters(partial)[3], 2 * ranks * ranks);
    double sum = 0;
    CHECK_OK(rill_partial_finish(partial, &sum, sizeof sum));
    CHECK_BITS(sum, 10 * ranks * ranks);
}

TEST(one_rank_with_another_collector_fails_all) {
    world();
    for (int odd = 0; odd < ranks && ranks > 1; odd++) {
        const double zeros[3] = {0};
        double out[3] = {-1};
        rill_array list;
        rill_stream s = rill_range(0, 9);
        CHECK_FAILS(rill_mpi_collect(&s, rank == odd ? NULL : rill_summing(), world(), out, 8),
                    RILL_ERR_ARGUMENT, "the collector is null");
        s = rill_range(0, 9);
        CHECK_FAILS(rank == odd ? rill_mpi_collect(&s, rill_to_list(), world(), &list, sizeof list)
                                : rill_mpi_collect(&s, rill_summing(), world(), out, 8),
                    RILL_ERR_FORMAT, "another collector");
        s = rank == odd ? rill_of_f64(zeros, 3) : rill_range(0, 9);
        CHECK_FAILS(rill_mpi_collect(&s, rill_summing(), world(), out, 8), RILL_ERR_FORMAT,
                    "was made from");
        s = rill_range(0, 9);
        CHECK_FAILS(rill_mpi_collect(&s, rill_summing(), world(), rank == odd ? NULL : out, 8),
                    RILL_ERR_ARGUMENT, "the place for the result is null");
        s = rill_of_f64(zeros, 3);
        const rill_op op = rank == odd ? RILL_OP_MIN : RILL_OP_MAX;
        CHECK_FAILS(rill_mpi_collect(&s, rill_reducing_each(&op, 1), world(), out, 8),
                    RILL_ERR_FORMAT, "other ops");
        CHECK_BITS(out[0], -1);
    }
}

RILL_REDUCER(rounded_sum, double, a, b) {
    return a + b;
}

TEST(an_inexact_reduction_keeps_its_tree) {
    const double terms[] = {1, 0x1p-53, 0x1p-53, 0x1p-53};
    world();
    double sum = 0;
    rill_stream s = rill_of_f64(terms + rank % 4, rank < 4);
    CHECK_OK(rill_mpi_collect(&s, rill_reducing(rounded_sum, NULL, NULL), world(), &sum, 8));
    CHECK_BITS(sum, ranks < 4 ? 1 : 1 + 0x1p-52);
}

TEST(a_teams_stream_is_refused_by_all) {
    world();
    for (int threads = 1; threads <= 3; threads += 2) {
        atomic_int refused = 0, asked = 0;
#pragma omp parallel num_threads(rank == ranks - 1 ? threads : 1)
        {
            double sum;
            rill_stream s = rill_range(0, 9);
            if (rank == ranks - 1) rill_team(&s);
            asked++;
            refused += rill_mpi_collect(&s, rill_summing(), MPI_COMM_WORLD, &sum, 8) ==
                           RILL_ERR_ARGUMENT &&
                       strstr(rill_last_error(), "rill_team");
        }
        CHECK_INT(refused, asked);
    }
    rill_stream s = rill_range(0, 9);
    CHECK_FAILS(rill_stream_status(rill_mpi_shard(rill_team(&s), world())), RILL_ERR_ARGUMENT,
                "rill_team");
    rill_close(&s);
}

TEST(an_intercommunicator_is_refused) {
    world();
    if (ranks < 2) return;
    MPI_Comm between = between_halves();
    rill_total total = {0};
    rill_mpi_request request;
    choose(1, 9);
    CHECK_FAILS(collect_on(between), RILL_ERR_ARGUMENT, "intercommunicator");
    CHECK_FAILS(rill_mpi_merge(RILL_OK, NULL, between), RILL_ERR_ARGUMENT, "intercommunicator");
    CHECK_FAILS(rill_mpi_allreduce(&total, 1, between), RILL_ERR_ARGUMENT, "intercommunicator");
    CHECK_FAILS(rill_mpi_iallreduce(&total, 1, between, &request), RILL_ERR_ARGUMENT,
                "intercommunicator");
    CHECK_OK(rill_mpi_wait(&request));
    PMPI_Comm_free(&between);
}

TEST(the_duplicate_lives_as_long_as_its_communicator) {
    MPI_Comm half, copy, never_freed;
    choose(1, 9);
    CHECK_OK(collect_on(world()));
    const int64_t before = seen.objects;
    MPI_Comm_split(world(), rank % 2, rank, &half);
    CHECK_OK(collect_on(half));
    const traffic with_half = seen;
    for (int i = 0; i < 100; i++) CHECK_OK(collect_on(i % 2 ? half : world()));
    CHECK(seen.objects == with_half.objects && seen.calls == with_half.calls + 100);
    MPI_Comm_dup(half, &copy);
    CHECK_OK(collect_on(copy));
    PMPI_Comm_free(&half);
    CHECK_OK(collect_on(copy));
    MPI_Comm_free(&copy);
    CHECK_INT(seen.objects, before);
    /* MPI_Finalize must tidy up after these. */
    MPI_Comm_split(world(), 0, rank, &never_freed);
    CHECK_OK(collect_on(never_freed));
    CHECK_OK(collect_on(MPI_COMM_SELF));
}
