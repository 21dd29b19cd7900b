/* Partial results merge up a binary tree, in rank order, and the root's goes back to all. The ranks
 * agree on success before every exchange, so none ever waits for one that has given up. */
#include "io/together.h"

#include <rill/mpi.h>

#include <stdio.h>
#include <stdlib.h>

/* MPI counts in int, so a state of any size goes in pieces. Tests make them tiny. */
#ifndef RILL_MPI_PIECE
#define RILL_MPI_PIECE (1 << 30)
#endif

typedef struct team {
    MPI_Comm comm; /* a duplicate, so that no message of the caller's can be mistaken for rill's */
    int rank;
    int size;
} team;

static rill_status checked(int code) {
    if (code == MPI_SUCCESS) return RILL_OK;
    char text[MPI_MAX_ERROR_STRING] = "";
    int length;
    (void)MPI_Error_string(code, text, &length);
    return rill_fail(RILL_ERR_IO, "MPI: %s", text);
}

static rill_status check_running(MPI_Comm comm) {
    int started = 0;
    int ended = 0;
    (void)MPI_Initialized(&started);
    (void)MPI_Finalized(&ended);
    if (!started || ended) return rill_fail(RILL_ERR_ARGUMENT, "MPI is not running");
    return comm == MPI_COMM_NULL ? rill_fail(RILL_ERR_ARGUMENT, "the communicator is null")
                                 : RILL_OK;
}

static rill_status join(team *t, MPI_Comm comm) {
    *t = (team){.comm = MPI_COMM_NULL};
    rill_status status = check_running(comm);
    if (!status) status = checked(MPI_Comm_dup(comm, &t->comm));
    if (!status) status = checked(MPI_Comm_set_errhandler(t->comm, MPI_ERRORS_RETURN));
    if (!status) status = checked(MPI_Comm_rank(t->comm, &t->rank));
    return status ? status : checked(MPI_Comm_size(t->comm, &t->size));
}

static void leave(team *t) {
    if (t->comm != MPI_COMM_NULL) (void)MPI_Comm_free(&t->comm);
}

/* Returns, on every rank, the failure of the lowest that has one. */
static rill_status agree(const void *whole_team, rill_status own) {
    const team *const t = whole_team;
    const int mine = own ? t->rank : t->size;
    int lowest = mine;
    rill_status status = checked(MPI_Allreduce(&mine, &lowest, 1, MPI_INT, MPI_MIN, t->comm));
    if (status || lowest == t->size) return status ? status : own;
    struct {
        rill_status status;
        char message[5120];
    } report = {own, ""};
    (void)snprintf(report.message, sizeof report.message, "%s", rill_last_error());
    status = checked(MPI_Bcast(&report, sizeof report, MPI_BYTE, lowest, t->comm));
    return status ? status : rill_fail(report.status, "rank %d: %s", lowest, report.message);
}

typedef enum role { IDLE, SENDS, RECEIVES } role;
enum { EVERYONE = -1 }; /* as the peer: a broadcast from rank 0 */

static rill_status transfer(const team *t, role r, int peer, void *data, int count,
                            MPI_Datatype type) {
    if (peer == EVERYONE) return checked(MPI_Bcast(data, count, type, 0, t->comm));
    if (r == SENDS) return checked(MPI_Send(data, count, type, peer, 0, t->comm));
    return r == IDLE ? RILL_OK
                     : checked(MPI_Recv(data, count, type, peer, 0, t->comm, MPI_STATUS_IGNORE));
}

/* One collective round, which ends with each receiver having taken in its sender's partial. */
static rill_status exchange(const team *t, rill_partial *partial, role r, int peer) {
    rill_array sent = {0};
    rill_status status = r == SENDS ? rill_partial_encode(partial, &sent) : RILL_OK;
    uint64_t size = sent.count;
    const rill_status told = transfer(t, r, peer, &size, 1, MPI_UINT64_T);
    char *const received = r == RECEIVES ? malloc(size + 1) : NULL;
    if (!status) status = told;
    if (!status && r == RECEIVES && !received)
        status = rill_fail(RILL_ERR_NO_MEMORY, "out of memory");
    status = agree(t, status);
    if (!status) {
        char *const bytes = r == SENDS ? sent.data : received;
        for (uint64_t at = 0; at < size && !status; at += RILL_MPI_PIECE)
            status =
                transfer(t, r, peer, bytes + at,
                         size - at < RILL_MPI_PIECE ? (int)(size - at) : RILL_MPI_PIECE, MPI_BYTE);
        if (!status && r == RECEIVES)
            status = (peer == EVERYONE ? rill_partial_replace : rill_partial_absorb)(partial, bytes,
                                                                                     size);
        status = agree(t, status);
    }
    free(received);
    rill_array_free(&sent);
    return status;
}

static rill_status merge(const team *t, rill_status so_far, rill_partial *partial) {
    if (!so_far && !partial) so_far = rill_fail(RILL_ERR_ARGUMENT, "the partial result is null");
    rill_status status = agree(t, so_far);
    for (int64_t step = 1; step < t->size && !status; step *= 2) {
        const int64_t place = t->rank % (2 * step);
        const role r = place == step ? SENDS : !place && t->rank + step < t->size ? RECEIVES : IDLE;
        status =
            exchange(t, partial, r, r == IDLE ? 0 : (int)(t->rank + (r == SENDS ? -step : step)));
    }
    return status || t->size == 1 ? status
                                  : exchange(t, partial, t->rank ? RECEIVES : SENDS, EVERYONE);
}

rill_status rill_mpi_merge(rill_status so_far, rill_partial *partial, MPI_Comm comm) {
    team t;
    rill_status status = join(&t, comm);
    if (!status) status = merge(&t, so_far, partial);
    leave(&t);
    return status;
}

rill_status rill_mpi_collect(rill_stream *s, rill_collector *c, MPI_Comm comm, void *out,
                             size_t size) {
    team t;
    rill_partial *partial = NULL;
    rill_status status = join(&t, comm);
    if (status) {
        rill_close(s);
        rill_collector_free(c);
    } else {
        const rill_status own = rill_collect_partial(s, c, &partial);
        status = merge(&t, own, partial);
    }
    if (status)
        rill_partial_free(partial);
    else
        status = rill_private_finish_together(partial, out, size, agree, &t);
    leave(&t);
    return status;
}

rill_stream *rill_mpi_shard(rill_stream *s, MPI_Comm comm) {
    int rank = 0;
    int size = 0;
    rill_status status = check_running(comm);
    if (!status) status = checked(MPI_Comm_rank(comm, &rank));
    if (!status) status = checked(MPI_Comm_size(comm, &size));
    return status ? rill_stream_fail(s, status) : rill_shard(s, (uint64_t)rank, (uint64_t)size);
}
