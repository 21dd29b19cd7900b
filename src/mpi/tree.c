/* Partial results merge up a binary tree, in rank order, and the root's goes back to all. The ranks
 * agree on success before every exchange, so none ever waits for one that has given up. */
#include "mpi/tree.h"

#include "mpi/checks.h"

#include <stdlib.h>

/* MPI counts in int, so a state of any size goes in pieces. Tests make them tiny. */
#ifndef RILL_MPI_PIECE
#define RILL_MPI_PIECE (1 << 30)
#endif

typedef enum role { IDLE, SENDS, RECEIVES } role;
enum { EVERYONE = -1 }; /* as the peer: a broadcast from rank 0 */

static rill_status transfer(const rill_ranks *ranks, role r, int peer, void *data, int count,
                            MPI_Datatype type) {
    if (peer == EVERYONE) return rill_checked(MPI_Bcast(data, count, type, 0, ranks->comm));
    if (r == SENDS) return rill_checked(MPI_Send(data, count, type, peer, 0, ranks->comm));
    return r == IDLE
               ? RILL_OK
               : rill_checked(MPI_Recv(data, count, type, peer, 0, ranks->comm, MPI_STATUS_IGNORE));
}

/* One collective round, which ends with each receiver having taken in its sender's partial. */
static rill_status exchange(const rill_ranks *ranks, rill_partial *partial, role r, int peer) {
    rill_array sent = {0};
    rill_status status = r == SENDS ? rill_partial_encode(partial, &sent) : RILL_OK;
    uint64_t size = sent.count;
    const rill_status told = transfer(ranks, r, peer, &size, 1, MPI_UINT64_T);
    if (!status) status = told;
    char *const received = !status && r == RECEIVES ? rill_private_allocate(size, 1) : NULL;
    if (!status && r == RECEIVES && !received) status = RILL_ERR_NO_MEMORY;
    status = rill_ranks_agree(ranks, status);
    if (!status) {
        char *const bytes = r == SENDS ? sent.data : received;
        for (uint64_t at = 0; at < size && !status; at += RILL_MPI_PIECE)
            status =
                transfer(ranks, r, peer, bytes + at,
                         size - at < RILL_MPI_PIECE ? (int)(size - at) : RILL_MPI_PIECE, MPI_BYTE);
        if (!status && r == RECEIVES)
            status = (peer == EVERYONE ? rill_partial_replace : rill_partial_absorb)(partial, bytes,
                                                                                     size);
        status = rill_ranks_agree(ranks, status);
    }
    free(received);
    rill_array_free(&sent);
    return status;
}

rill_status rill_merge_by_tree(const rill_ranks *ranks, rill_partial *partial) {
    rill_status status = RILL_OK;
    for (int64_t step = 1; step < ranks->size && !status; step *= 2) {
        const int64_t place = ranks->rank % (2 * step);
        const role r = place == step                                ? SENDS
                       : !place && ranks->rank + step < ranks->size ? RECEIVES
                                                                    : IDLE;
        status = exchange(ranks, partial, r,
                          r == IDLE ? 0 : (int)(ranks->rank + (r == SENDS ? -step : step)));
    }
    return status || ranks->size == 1
               ? status
               : exchange(ranks, partial, ranks->rank ? RECEIVES : SENDS, EVERYONE);
}
