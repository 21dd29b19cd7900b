#include "cli/ranks.h"

#include <rill/mpi.h>

#include <stdio.h>

const bool cli_has_ranks = true;

/* Every rank has the same arguments and learns of every failure, so the first can speak for all. */
void cli_ranks_begin(void) {
    int provided;
    int rank;
    (void)MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    (void)MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank && !(freopen("/dev/null", "w", stdout) && freopen("/dev/null", "w", stderr)))
        (void)MPI_Abort(MPI_COMM_WORLD, 1);
}

/* mpirun kills all ranks once one has ended with a failure, so none ends before the first has
 * spoken. */
void cli_ranks_end(void) {
    (void)MPI_Barrier(MPI_COMM_WORLD);
    (void)MPI_Finalize();
}

void cli_ranks_shard(rill_stream *s) {
    rill_mpi_shard(s, MPI_COMM_WORLD);
}

rill_status cli_ranks_merge(rill_status so_far, rill_partial *partial) {
    return rill_mpi_merge(so_far, partial, MPI_COMM_WORLD);
}
