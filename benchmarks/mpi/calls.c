/* The cost of a call across ranks, over MPI_Allreduce of one double. The variants take turns, and
 * each turn's time is divided by the baseline's in the same round. */
#include "benchmarks/median.h"

#include <rill.h>
#include <rill/mpi.h>

#include <stdio.h>
#include <stdlib.h>

enum { ROUNDS = 101, CALLS = 500 };

/* Each gives the sum of x over the ranks, and includes the way there and back from a double. */
static double plain(double x) {
    MPI_Allreduce(MPI_IN_PLACE, &x, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return x;
}

static double plain_started(double x) {
    MPI_Request request;
    MPI_Iallreduce(MPI_IN_PLACE, &x, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    return x;
}

static double allreduce(double x) {
    rill_total total = {0};
    rill_total_add_array(&total, &x, 1);
    return rill_mpi_allreduce(&total, 1, MPI_COMM_WORLD) ? 0 : rill_total_round(&total);
}

static double allreduce_tiny(double x) {
    return allreduce(x * 0x1p-900) * 0x1p900;
}

static double allreduce_started(double x) {
    rill_total total = {0};
    rill_mpi_request request;
    rill_total_add_array(&total, &x, 1);
    return rill_mpi_iallreduce(&total, 1, MPI_COMM_WORLD, &request) || rill_mpi_wait(&request)
               ? 0
               : rill_total_round(&total);
}

static double collect(double x) {
    double sum;
    rill_stream s = rill_of_f64(&x, 1);
    return rill_mpi_collect(&s, rill_summing(), MPI_COMM_WORLD, &sum, sizeof sum) ? 0 : sum;
}

static const struct {
    const char *name;
    double (*run)(double x);
    double at_most; /* 0 if there is no target */
} variants[] = {{"`MPI_Allreduce` of one double", plain, 0},
                {"`rill_mpi_allreduce` of one total", allreduce, 3},
                {"`rill_mpi_collect` of a sum", collect, 6},
                {"`rill_mpi_allreduce` of a total near 1e-271", allreduce_tiny, 0},
                {"`MPI_Iallreduce` and its wait", plain_started, 0},
                {"`rill_mpi_iallreduce` and its wait", allreduce_started, 0}};
enum { VARIANTS = sizeof variants / sizeof *variants };

static double seconds_a_call(size_t variant, int ranks) {
    const double x = 0x1.23456789p-3;
    int wrong = 0;
    MPI_Barrier(MPI_COMM_WORLD);
    const double start = MPI_Wtime();
    for (int i = 0; i < CALLS; i++) wrong += variants[variant].run(x) != x * ranks;
    const double seconds = MPI_Wtime() - start;
    if (wrong) {
        (void)fprintf(stderr, "%s is wrong: %s\n", variants[variant].name, rill_last_error());
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
    return seconds / CALLS;
}

int main(int argc, char **argv) {
    static double seconds[VARIANTS][ROUNDS], ratios[VARIANTS][ROUNDS];
    int provided, rank, ranks;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    for (size_t round = 0; round < ROUNDS; round++)
        for (size_t v = 0; v < VARIANTS; v++) {
            seconds[v][round] = seconds_a_call(v, ranks);
            ratios[v][round] = seconds[v][round] / seconds[0][round];
        }
    for (size_t v = 0; v < VARIANTS && rank == 0; v++) {
        const double ratio = bench_median(ratios[v], ROUNDS), target = variants[v].at_most;
        printf("| %s, %d ranks | %.2f us | %.2f |", variants[v].name, ranks,
               bench_median(seconds[v], ROUNDS) * 1e6, ratio);
        if (target > 0)
            printf(" %g | %s |\n", target, ratio <= target ? "met" : "MISSED");
        else
            printf(" | |\n");
    }
    MPI_Finalize();
    return 0;
}
