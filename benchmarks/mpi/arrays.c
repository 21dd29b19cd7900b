/* An array of exact sums across ranks, over MPI_Allreduce of as many doubles: the time, by medians
 * of turns, and how far the first call raises any rank's peak memory. */
#include "benchmarks/median.h"

#include <rill.h>
#include <rill/mpi.h>

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

enum { CELLS = 1 << 21, ROUNDS = 9 };

static double own[CELLS], plain_sums[CELLS], exact_sums[CELLS];

static void plain(void) {
    MPI_Allreduce(own, plain_sums, CELLS, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

static void exact(void) {
    rill_stream s = rill_of_f64(own, CELLS);
    rill_collector *const c = rill_reducing_axes(RILL_OP_SUM, (size_t[]){1, CELLS}, 2, 1);
    if (!rill_mpi_collect(&s, c, MPI_COMM_WORLD, exact_sums, sizeof exact_sums)) return;
    (void)fprintf(stderr, "%s\n", rill_last_error());
    MPI_Abort(MPI_COMM_WORLD, 1);
}

static double seconds_of(void (*call)(void)) {
    MPI_Barrier(MPI_COMM_WORLD);
    const double start = MPI_Wtime();
    call();
    MPI_Barrier(MPI_COMM_WORLD);
    return MPI_Wtime() - start;
}

static double peak_bytes(void) {
    struct rusage usage;
    return getrusage(RUSAGE_SELF, &usage) ? 0 : (double)usage.ru_maxrss * 1024;
}

int main(int argc, char **argv) {
    double seconds[ROUNDS], ratios[ROUNDS];
    int provided, rank, ranks;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    for (size_t i = 0; i < CELLS; i++)
        own[i] = plain_sums[i] = exact_sums[i] = 1e3 / (double)(i % 9973 + 3 * (size_t)rank + 1);

    double grown = -peak_bytes();
    exact();
    grown += peak_bytes();
    MPI_Allreduce(MPI_IN_PLACE, &grown, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    for (size_t round = 0; round < ROUNDS; round++) {
        const double baseline = seconds_of(plain);
        seconds[round] = seconds_of(exact);
        ratios[round] = seconds[round] / baseline;
    }

    /* Two terms are rounded once either way. */
    size_t wrong = 0;
    for (size_t i = 0; ranks <= 2 && i < CELLS; i++) wrong += plain_sums[i] != exact_sums[i];
    if (wrong) (void)fprintf(stderr, "%zu sums are wrong\n", wrong);
    if (!wrong && rank == 0)
        printf("| `rill_mpi_collect` of 2^21 sums, %d ranks, at a peak of %.1f bytes a cell "
               "| %.1f ms | %.2f | | |\n",
               ranks, grown / CELLS, bench_median(seconds, ROUNDS) * 1e3,
               bench_median(ratios, ROUNDS));
    MPI_Finalize();
    return wrong != 0;
}
