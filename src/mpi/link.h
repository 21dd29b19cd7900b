/* A one-way passage for the stretches of an encoder, to one rank or from rank 0 to all. Whatever
 * fails at either end, other than MPI itself, both ends come to the end of it. */
#ifndef RILL_MPI_LINK_H
#define RILL_MPI_LINK_H

#include "mpi/ranks.h"

enum { RILL_EVERYONE = -1 }; /* as the peer: a broadcast from rank 0 */

/* Room for a message. A receiver that has this can always hear its sender out. */
typedef struct rill_link_room {
    uint8_t *bytes; /* to free */
    size_t capacity;
} rill_link_room;

rill_status rill_link_room_new(rill_link_room *room);

/* Each returns only a failure of its own end, so the ranks must agree afterwards. A broadcast
 * replaces the receiver's partial, and any other adds to it. */
rill_status rill_link_send(const rill_ranks *ranks, int peer, const rill_partial *partial);
rill_status rill_link_receive(const rill_ranks *ranks, int peer, rill_partial *partial,
                              rill_link_room *room);

/* Gives all ranks these bytes of rank 0. */
rill_status rill_link_broadcast(const rill_ranks *ranks, void *bytes, size_t size);

#endif
