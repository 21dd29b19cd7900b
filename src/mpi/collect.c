#include "mpi/checks.h"
#include "mpi/link.h"
#include "mpi/tree.h"
#include "pipeline/marked.h"

#include <omp.h>

rill_status rill_mpi_merge(rill_status so_far, rill_partial *partial, MPI_Comm comm) {
    rill_ranks *ranks;
    rill_outcome outcome = RILL_MERGED;
    rill_status status = rill_ranks_join(comm, &ranks);
    if (status) return status;
    status = rill_ranks_meet(ranks, so_far, partial, &outcome);
    if (!status && outcome != RILL_MERGED) status = rill_merge_by_tree(ranks, partial, true);
    rill_ranks_leave(ranks);
    return status;
}

static rill_status agree(const void *ranks, rill_status own) {
    return rill_ranks_agree(ranks, own);
}

/* The rounded result is smaller than the state, and needs no decoding and no copy. */
static rill_status finish_at_root(const rill_ranks *ranks, rill_partial *partial, void *out,
                                  size_t size) {
    const rill_status status =
        rill_ranks_agree(ranks, ranks->rank ? RILL_OK : rill_private_finish_in_place(partial, out));
    rill_partial_free(partial);
    return status ? status : rill_link_broadcast(ranks, out, size);
}

/* Frees the partial. */
static rill_status merge_and_finish(rill_ranks *ranks, rill_status own, rill_partial *partial,
                                    void *out, size_t size) {
    rill_outcome outcome = RILL_MERGED;
    if (!own) own = rill_private_check_result(partial, out, size);
    rill_status status = rill_ranks_meet(ranks, own, partial, &outcome);
    if (!status && outcome != RILL_MERGED)
        status = rill_merge_by_tree(ranks, partial, outcome == RILL_NEEDS_ALL);
    if (!status && outcome == RILL_NEEDS_ROOT) return finish_at_root(ranks, partial, out, size);
    if (!status && outcome == RILL_NEEDS_ALL)
        return rill_private_finish_together(partial, out, size, agree, ranks);
    /* This fails on all ranks or on none. */
    if (!status && (status = rill_private_finish_in_place(partial, out)))
        (void)rill_fail(status, "rank 0: %s", rill_last_error());
    rill_partial_free(partial);
    return status;
}

static rill_status refuse_team(void) {
    return rill_fail(RILL_ERR_ARGUMENT, "a stream under rill_team cannot go over MPI");
}

rill_status rill_mpi_collect(rill_stream *s, rill_collector *c, MPI_Comm comm, void *out,
                             size_t size) {
    rill_ranks *ranks = NULL;
    rill_partial *partial = NULL;
    const bool team = rill_private_is_team(s);
    /* All of a team's threads come here, and only one may use MPI. */
    rill_status status =
        team && omp_get_thread_num() ? refuse_team() : rill_ranks_join(comm, &ranks);
    if (!ranks || team) {
        rill_close(s);
        rill_collector_free(c);
        if (!ranks) return status;
    }
    status = team ? refuse_team() : rill_collect_partial(s, c, &partial);
    status = merge_and_finish(ranks, status, partial, out, size);
    rill_ranks_leave(ranks);
    return status;
}

rill_stream *rill_mpi_shard(rill_stream *s, MPI_Comm comm) {
    int rank = 0;
    int size = 0;
    rill_status status = rill_private_is_team(s) ? refuse_team() : rill_check_communicator(comm);
    if (!status) status = rill_checked(MPI_Comm_rank(comm, &rank));
    if (!status) status = rill_checked(MPI_Comm_size(comm, &size));
    return status ? rill_stream_fail(s, status) : rill_shard(s, (uint64_t)rank, (uint64_t)size);
}
