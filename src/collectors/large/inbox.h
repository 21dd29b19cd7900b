/* The records that wait for one partition. */
#ifndef RILL_COLLECTORS_LARGE_INBOX_H
#define RILL_COLLECTORS_LARGE_INBOX_H

#include "collectors/large/sharing.h"

/* Starts to fetch bytes that another core may have, for this one to write. Compilers know the
 * instruction only for newer processors, though the older ones ignore it. */
static inline __attribute__((always_inline)) void rill_fetch_to_write(uintptr_t at, size_t bytes) {
    for (uintptr_t line = at - at % RILL_CACHE_LINE; line < at + bytes; line += RILL_CACHE_LINE) {
#ifdef __x86_64__
        __asm__ volatile("prefetchw (%0)" : : "r"(line));
#else
        __builtin_prefetch((const void *)line, 1); /* NOLINT(*-int-to-ptr) */
#endif
    }
}

enum { RILL_PACKET = RILL_BATCH_MAX, RILL_PACKET_STRETCHES = 48 };

/* A batch of records. It lives in the arena of the worker that made it, and so needs no freeing. */
typedef struct rill_packet {
    struct rill_packet *next;
    rill_records records;
    /* These three are used only if arrivals are kept. */
    size_t stretch_count;
    rill_arriving_stretch *stretches;
    uint16_t *ticks;
} rill_packet;

/* Some of a block of records from one run. Record i of the block came i ticks after `first`. */
typedef struct rill_piece {
    const rill_records *block;
    rill_arrival first;
    const uint16_t *picks;
    size_t count;
} rill_piece;

/* An empty packet, or null. */
rill_packet *rill_packet_new(const rill_sharing *s, rill_worker *worker);

/* Moves as much of the piece as fits, from its start. Returns whether the packet is then full. */
bool rill_packet_fill(const rill_sharing *s, rill_packet *p, rill_piece *piece);

static inline void rill_packet_empty(rill_packet *p) {
    p->records.count = p->stretch_count = 0;
}

/* Zeroed, it is empty. One thread uses it at a time. */
typedef struct rill_inbox {
    /* Where the next record and stretch should go. Anyone may read these, but only to prefetch. */
    _Atomic uintptr_t next_packet;
    _Atomic uint32_t next_record;
    _Atomic uint32_t next_stretch;
    rill_packet *open;
    rill_packet *first_full;
    rill_packet *last_full;
    size_t full_count;
    size_t out_count; /* of those that have been taken, and not given back */
    rill_packet *spare;
} rill_inbox;

rill_status rill_inbox_add(const rill_sharing *s, rill_inbox *box, rill_piece piece,
                           rill_worker *worker);

/* Starts to fetch the room for n more records. It needs no lock. */
void rill_inbox_prefetch(const rill_sharing *s, const rill_inbox *box, size_t n);

/* Removes the list of full packets, or of all of them. */
rill_packet *rill_inbox_take(rill_inbox *box, bool all);

/* Keeps such a list for later records. */
void rill_inbox_give_back(rill_inbox *box, rill_packet *list);

#endif
