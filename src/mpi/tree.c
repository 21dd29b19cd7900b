/* Partial results merge up a binary tree, in rank order. The ranks agree on success before every
 * round, so none ever waits for one that has given up. */
#include "mpi/tree.h"

#include "mpi/link.h"

#include <stdlib.h>

static rill_status climb(const rill_ranks *ranks, rill_partial *partial, int64_t step,
                         rill_link_room *room) {
    const int64_t place = ranks->rank % (2 * step);
    if (place == step) return rill_link_send(ranks, (int)(ranks->rank - step), partial);
    if (place || ranks->rank + step >= ranks->size) return RILL_OK;
    return rill_link_receive(ranks, (int)(ranks->rank + step), partial, room);
}

static rill_status descend(const rill_ranks *ranks, rill_partial *partial, rill_link_room *room) {
    return ranks->rank ? rill_link_receive(ranks, RILL_EVERYONE, partial, room)
                       : rill_link_send(ranks, RILL_EVERYONE, partial);
}

rill_status rill_merge_by_tree(const rill_ranks *ranks, rill_partial *partial, bool to_all) {
    if (ranks->size == 1) return RILL_OK;
    rill_link_room room;
    rill_status status = rill_ranks_agree(ranks, rill_link_room_new(&room));
    for (int64_t step = 1; step < ranks->size && !status; step *= 2)
        status = rill_ranks_agree(ranks, climb(ranks, partial, step, &room));
    if (!status && to_all) status = rill_ranks_agree(ranks, descend(ranks, partial, &room));
    free(room.bytes);
    return status;
}
