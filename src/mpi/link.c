/* Each stretch goes as its size and then its bytes. One of two other sizes ends them. */
#include "mpi/link.h"

#include "base/arith.h"
#include "mpi/checks.h"
#include "saved/codec.h"

#include <stdlib.h>

/* A state that pauses goes in stretches of just over this size. Tests make them tiny. */
#ifndef RILL_MPI_PIECE
#define RILL_MPI_PIECE (256 << 10)
#endif

enum { LONGEST_MESSAGE = 2 * RILL_MPI_PIECE };
#define ENDED UINT64_C(0)
#define ABANDONED UINT64_MAX

typedef struct end {
    const rill_ranks *ranks;
    int peer;
    bool sends;
} end;

static rill_status transfer(end e, void *data, size_t count, MPI_Datatype type) {
    const MPI_Comm comm = e.ranks->comm;
    if (e.peer == RILL_EVERYONE) return rill_checked(MPI_Bcast(data, (int)count, type, 0, comm));
    if (e.sends) return rill_checked(MPI_Send(data, (int)count, type, e.peer, 0, comm));
    return rill_checked(MPI_Recv(data, (int)count, type, e.peer, 0, comm, MPI_STATUS_IGNORE));
}

/* Unless they are `kept`, each message overwrites the last. */
static rill_status transfer_bytes(end e, uint8_t *bytes, uint64_t size, bool kept) {
    rill_status status = RILL_OK;
    for (uint64_t at = 0; at < size && !status; at += LONGEST_MESSAGE)
        status =
            transfer(e, bytes + (kept ? at : 0), rill_least(size - at, LONGEST_MESSAGE), MPI_BYTE);
    return status;
}

rill_status rill_link_broadcast(const rill_ranks *ranks, void *bytes, size_t size) {
    return transfer_bytes((end){ranks, RILL_EVERYONE, !ranks->rank}, bytes, size, true);
}

typedef struct sender {
    rill_outlet outlet;
    end end;
} sender;

static rill_status take(rill_outlet *outlet, const uint8_t *bytes, size_t size) {
    const end e = ((sender *)outlet)->end;
    const rill_status status = transfer(e, &(uint64_t){size}, 1, MPI_UINT64_T);
    return status ? status : transfer_bytes(e, (uint8_t *)bytes, size, true);
}

rill_status rill_link_send(const rill_ranks *ranks, int peer, const rill_partial *partial) {
    sender s = {{take, RILL_MPI_PIECE}, {ranks, peer, true}};
    const rill_status status = rill_private_partial_send(partial, &s.outlet);
    const rill_status told =
        transfer(s.end, &(uint64_t){status ? ABANDONED : ENDED}, 1, MPI_UINT64_T);
    return status ? status : told;
}

rill_status rill_link_room_new(rill_link_room *room) {
    *room = (rill_link_room){rill_private_allocate(LONGEST_MESSAGE, 1), LONGEST_MESSAGE};
    return room->bytes ? RILL_OK : RILL_ERR_NO_MEMORY;
}

static bool widen(rill_link_room *room, uint64_t size) {
    if (size <= room->capacity) return true;
    uint8_t *const wider = rill_private_allocate(size, 1);
    if (!wider) return false;
    free(room->bytes);
    *room = (rill_link_room){wider, size};
    return true;
}

typedef struct receiver {
    rill_inlet inlet;
    end end;
    rill_link_room *room;
    bool over; /* nothing more will come */
    bool abandoned;
} receiver;

/* Receives the next stretch, and sets *size if it was wanted and there was room for it. */
static rill_status receive(receiver *r, bool wanted, size_t *size) {
    uint64_t told = ENDED;
    *size = 0;
    rill_status status = r->over ? RILL_OK : transfer(r->end, &told, 1, MPI_UINT64_T);
    r->abandoned |= !status && told == ABANDONED;
    r->over = status || told == ENDED || told == ABANDONED;
    if (r->over) return status;
    const bool kept = wanted && widen(r->room, told);
    status = transfer_bytes(r->end, r->room->bytes, told, kept);
    r->over = status;
    if (status || !wanted) return status;
    if (kept) *size = told;
    return kept ? RILL_OK : RILL_ERR_NO_MEMORY;
}

static rill_status give(rill_inlet *inlet, const uint8_t **bytes, size_t *size) {
    receiver *const r = (receiver *)inlet;
    const rill_status status = receive(r, true, size);
    *bytes = r->room->bytes;
    return status;
}

rill_status rill_link_receive(const rill_ranks *ranks, int peer, rill_partial *partial,
                              rill_link_room *room) {
    receiver r = {.inlet = {give}, .end = {ranks, peer, false}, .room = room};
    rill_status status = rill_private_partial_receive(partial, &r.inlet, peer == RILL_EVERYONE);
    /* A state that was cut short is the sender's failure, and the sender knows why. */
    if (r.abandoned) status = RILL_OK;
    while (!r.over) {
        const rill_status drained = receive(&r, false, &(size_t){0});
        if (drained) status = drained;
    }
    return status;
}
