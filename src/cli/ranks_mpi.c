#include "cli/ranks.h"

#include <rill/mpi.h>

#include <stdio.h>
#include <sys/stat.h>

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

static uint64_t on_first_rank(uint64_t value) {
    (void)MPI_Bcast(&value, 1, MPI_UINT64_T, 0, MPI_COMM_WORLD);
    return value;
}

/* Nodes may each have a copy of the files, and shares of unequal copies add up to nonsense. */
void cli_ranks_shard(rill_stream *s, const char *const *paths, size_t n) {
    const uint64_t count = on_first_rank(n);
    if (count != n)
        rill_stream_fail(s, rill_fail(RILL_ERR_IO, "has another number of files than rank 0"));
    for (uint64_t i = 0; i < count; i++) {
        struct stat file;
        const uint64_t size = i < n && stat(paths[i], &file) == 0 ? (uint64_t)file.st_size : 0;
        if (on_first_rank(size) != size && i < n)
            rill_stream_fail(
                s, rill_fail(RILL_ERR_IO, "%s: has another size than on rank 0", paths[i]));
    }
    rill_mpi_shard(s, MPI_COMM_WORLD);
}

rill_status cli_ranks_merge(rill_status so_far, rill_partial *partial) {
    return rill_mpi_merge(so_far, partial, MPI_COMM_WORLD);
}
