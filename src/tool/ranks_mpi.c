#include "tool/ranks.h"

#include <rill/mpi.h>

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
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

size_t cli_rank(void) {
    int rank;
    (void)MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    return (size_t)rank;
}

size_t cli_rank_count(void) {
    int count;
    (void)MPI_Comm_size(MPI_COMM_WORLD, &count);
    return (size_t)count;
}

rill_status cli_ranks_agree(rill_status so_far) {
    struct {
        rill_status status;
        char message[2 * PATH_MAX];
    } failure = {so_far, ""};
    if (so_far) (void)snprintf(failure.message, sizeof failure.message, "%s", rill_last_error());
    int first = so_far ? (int)cli_rank() : INT_MAX;
    (void)MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
    if (first == INT_MAX) return RILL_OK;
    (void)MPI_Bcast(&failure, sizeof failure, MPI_BYTE, first, MPI_COMM_WORLD);
    return rill_fail(failure.status, "%s", failure.message);
}

rill_status cli_ranks_gather(rill_status so_far, const void *bytes, size_t size, char **all,
                             size_t *total) {
    const size_t ranks = cli_rank_count();
    uint64_t sum = so_far ? 0 : size;
    (void)MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
    if (!so_far && sum > INT_MAX)
        so_far = rill_fail(RILL_ERR_LIMIT, "the descriptions of the files take 2 GiB or more");
    int *const sizes = calloc(2 * ranks, sizeof *sizes);
    char *const joined = so_far ? NULL : calloc(sum + 1, 1);
    if (!so_far && !(sizes && joined)) so_far = rill_fail(RILL_ERR_NO_MEMORY, "out of memory");
    const rill_status status = cli_ranks_agree(so_far);
    if (!status && sizes) {
        const int own = (int)size;
        int *const starts = sizes + ranks;
        (void)MPI_Allgather(&own, 1, MPI_INT, sizes, 1, MPI_INT, MPI_COMM_WORLD);
        for (size_t r = 1; r < ranks; r++) starts[r] = starts[r - 1] + sizes[r - 1];
        (void)MPI_Allgatherv(bytes, own, MPI_BYTE, joined, sizes, starts, MPI_BYTE, MPI_COMM_WORLD);
    }
    free(sizes);
    if (status) free(joined);
    *all = status ? NULL : joined;
    *total = status ? 0 : sum;
    return status;
}

rill_status cli_ranks_merge(rill_status so_far, rill_partial *partial) {
    return rill_mpi_merge(so_far, partial, MPI_COMM_WORLD);
}
