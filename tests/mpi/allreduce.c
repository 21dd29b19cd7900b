#include "base/memory.h"
#include "io/together.h"
#include "tests/mpi/world.h"

#include <float.h>
#include <math.h>
#include <string.h>

typedef enum form { BLOCKING, STARTED, FORMS } form;

static rill_status allreduce(form f, rill_total *totals, size_t n, MPI_Comm comm) {
    if (f == BLOCKING) return rill_mpi_allreduce(totals, n, comm);
    rill_mpi_request request;
    const rill_status status = rill_mpi_iallreduce(totals, n, comm, &request);
    return status ? status : rill_mpi_wait(&request);
}

/* Its exponent is within `reach` of 0. */
static double any(uint64_t *seed, int reach) {
    const double fraction = random_unit(seed) - 0.5;
    return ldexp(fraction, (int)random_below(seed, 2 * (uint64_t)reach) - reach);
}

/* Terms that depend on the seed, times the sign. Some are still held when it returns. */
static void fill(rill_total *total, uint64_t seed, int reach, double sign) {
    for (int i = 0; i < 70; i++) {
        rill_total_add(total, sign * any(&seed, reach));
        const double x = any(&seed, reach);
        rill_total_add_product(total, sign * x, any(&seed, reach));
    }
}

/* To the last bit: scaling up by merging with itself shows what rounding would hide. */
static bool is_zero(rill_total *total) {
    for (int i = 0; i < 1100; i++) rill_total_merge(total, total);
    return rill_total_round(total) == 0;
}

enum { MANY = 40, USUAL = 100, WHOLE_RANGE = 1024 };

/* Returns how many calls it made of MPI. */
static int64_t check_exact(form f, size_t n, int reach) {
    static rill_total totals[MANY];
    MPI_Comm comm = world();
    memset(totals, 0, sizeof totals);
    for (size_t i = 0; i < n; i++) fill(totals + i, i * 100 + (uint64_t)rank, i ? USUAL : reach, 1);
    const int64_t before = seen.calls;
    CHECK_OK(allreduce(f, totals, n, comm));
    for (size_t i = 0; i < n; i++) {
        for (int r = 0; r < ranks; r++)
            fill(totals + i, i * 100 + (uint64_t)r, i ? USUAL : reach, -1);
        CHECK(is_zero(totals + i));
    }
    return seen.calls - before;
}

TEST(totals_are_summed_exactly_in_one_collective) {
    static const size_t counts[] = {1, 2, 32, 33, MANY};
    for (form f = 0; f < FORMS; f++) {
        for (size_t i = 0; i < 5; i++) {
            CHECK_INT(check_exact(f, counts[i], USUAL), 1);
            CHECK_INT(check_exact(f, counts[i], WHOLE_RANGE),
                      f == BLOCKING && counts[i] <= 32 ? 2 : 1);
        }
        CHECK_OK(allreduce(f, NULL, 0, world()));
    }
}

/* The terms are dealt to the ranks in turn. */
static double sum_of(form f, const double *terms, int n) {
    rill_total total = {0};
    MPI_Comm comm = world();
    for (int i = rank; i < n; i += ranks) rill_total_add(&total, terms[i]);
    CHECK_OK(allreduce(f, &total, 1, comm));
    return rill_total_round(&total);
}

TEST(totals_at_the_margins) {
    for (form f = 0; f < FORMS; f++) {
        CHECK_BITS(sum_of(f, (double[]){1e300, 3, -1e300}, 3), 3);
        CHECK_BITS(sum_of(f, (double[]){DBL_MAX, DBL_MAX, -DBL_MAX}, 3), DBL_MAX);
        CHECK_BITS(sum_of(f, (double[]){1, 0x1p-53, 0x1p-1074}, 3), 1 + 0x1p-52);
        CHECK_BITS(sum_of(f, (double[]){-0.0, -0.0}, 2), 0.0);
        CHECK_BITS(sum_of(f, (double[]){2, NAN, 5}, 3), NAN);
        CHECK_BITS(sum_of(f, (double[]){INFINITY, 1e300, INFINITY}, 3), INFINITY);
        CHECK_BITS(sum_of(f, (double[]){1, -INFINITY}, 2), -INFINITY);
        CHECK_BITS(sum_of(f, (double[]){INFINITY, -INFINITY}, 2), NAN);
    }
}

TEST(a_total_that_is_summed_for_ever_becomes_infinite) {
    rill_total total = {0};
    rill_total_add_product(&total, -DBL_MAX, DBL_MAX);
    for (int i = 0; i < 200; i++) {
        CHECK_OK(rill_mpi_allreduce(&total, 1, world()));
        rill_total_merge(&total, &total);
    }
    CHECK_BITS(rill_total_round(&total), -INFINITY);
}

/* Multiplies the words, as MPI_SUM would add those of 2^k ranks with equal totals. */
static void check_spread(int k, bool usual, const rill_total *total) {
    const rill_spread spread = rill_private_spread_for(1 << k, usual);
    int64_t words[RILL_MOST_WORDS];
    if (!CHECK(rill_private_totals_spread(&spread, total, 1, words))) return;
    for (int32_t i = 0; i < spread.words; i++)
        CHECK(!__builtin_mul_overflow(words[i], (int64_t)1 << k, &words[i]));
    rill_total sum, want = *total;
    rill_private_totals_gather(&spread, words, 1, &sum);
    for (int i = 0; i < k; i++) rill_total_merge(&want, &want);
    CHECK_BITS(rill_total_round(&sum), rill_total_round(&want));
    for (int32_t i = 1; i < spread.words; i++) words[i] = -words[i];
    rill_private_totals_gather(&spread, words, 1, &sum);
    rill_total_merge(&sum, &want);
    CHECK(words[0] || is_zero(&sum));
}

TEST(no_number_of_ranks_overflows_a_word) {
    for (int k = 0; k <= 28; k++) {
        rill_total usual = {0}, whole = {0}, nan = {0};
        /* Every bit between is set. */
        rill_total_add(&usual, 0x1p384);
        rill_total_add(&usual, -0x1p-704);
        rill_total_add_product(&whole, -DBL_MAX, DBL_MAX);
        rill_total_add_product(&whole, 0x1p-1074, 0x1p-1074);
        rill_total_add(&nan, NAN);
        check_spread(k, true, &usual);
        check_spread(k, false, &whole);
        check_spread(k, true, &nan);
    }
}

TEST(null_on_one_rank_fails_all_and_changes_nothing) {
    static rill_total totals[MANY];
    MPI_Comm comm = world();
    for (int bad = 0; bad < ranks; bad++)
        for (size_t n = 1; n <= MANY; n += MANY - 1) {
            rill_mpi_request request;
            for (size_t i = 0; i < n; i++) fill(totals + i, i, WHOLE_RANGE, 1);
            for (form f = 0; f < FORMS; f++)
                CHECK_FAILS(allreduce(f, rank == bad ? NULL : totals, n, comm), RILL_ERR_ARGUMENT,
                            rank == bad ? "the totals are null" : "another rank");
            const rill_status status =
                rill_mpi_iallreduce(totals, n, comm, rank == bad ? NULL : &request);
            CHECK_FAILS(rank == bad ? status : rill_mpi_wait(&request), RILL_ERR_ARGUMENT, "null");
            for (size_t i = 0; i < n; i++) fill(totals + i, i, WHOLE_RANGE, -1);
            CHECK(is_zero(totals) && is_zero(totals + n - 1));
        }
}

TEST(an_allreduce_needs_no_memory) {
    world();
    rill_fail_allocation_after(0);
    for (form f = 0; f < FORMS; f++) (void)check_exact(f, MANY, WHOLE_RANGE);
    CHECK_INT(rill_fail_allocation_after(-1), 0);
    rill_fail_allocation_after(0);
    CHECK_FAILS(rill_mpi_allreduce(NULL, MANY, world()), RILL_ERR_NO_MEMORY, "memory");
}

TEST(requests_overlap_and_end_in_any_order) {
    MPI_Comm fresh;
    MPI_Comm_dup(world(), &fresh);
    rill_total totals[2] = {0};
    rill_mpi_request requests[2];
    int token = 0;
    /* Each rank starts only once the one before has, so a start that waited would hang. */
    if (rank) MPI_Recv(&token, 1, MPI_INT, rank - 1, 0, fresh, MPI_STATUS_IGNORE);
    for (int i = 0; i < 2; i++) {
        rill_total_add(totals + i, i + 1);
        CHECK_OK(rill_mpi_iallreduce(totals + i, 1, fresh, requests + i));
    }
    if (rank + 1 < ranks) MPI_Send(&token, 1, MPI_INT, rank + 1, 0, fresh);
    for (int i = 0; i < 4; i++) CHECK_OK(rill_mpi_wait(requests + (rank + i) % 2));
    for (int i = 0; i < 2; i++) CHECK_BITS(rill_total_round(totals + i), (i + 1) * ranks);
    MPI_Comm_free(&fresh);
}

/* Ranks that outnumber the cores take turns slowly, so they make fewer rounds. */
TEST(many_calls_on_two_communicators_leak_nothing) {
    MPI_Comm comms[2] = {world()};
    MPI_Comm_dup(world(), &comms[1]);
    int64_t objects = 0;
    int wrong = 0;
    for (int i = 0; i < (ranks == 1 ? 100000 : 200); i++) {
        rill_total total = {0};
        double sum = 0;
        rill_total_add(&total, i);
        wrong += allreduce((form)(i / 2 % FORMS), &total, 1, comms[i % 2]) ||
                 rill_total_round(&total) != (double)i * ranks;
        rill_stream s = rill_range_closed(i, i);
        wrong += rill_mpi_collect(&s, rill_summing(), comms[i % 2], &sum, sizeof sum) ||
                 sum != (double)i * ranks;
        if (i == 1) objects = seen.objects;
    }
    CHECK_INT(wrong, 0);
    CHECK_INT(seen.objects, objects);
    MPI_Comm_free(&comms[1]);
}
