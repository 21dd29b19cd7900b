/* Prefetching. A pipeline alternates between reading memory and arithmetic on a batch, so memory
 * would idle half the time. A source therefore notes which bytes it will want soon, and rill's own
 * kernels fetch them, a line at a time, from inside their loops. */
#ifndef RILL_KERNELS_AHEAD_H
#define RILL_KERNELS_AHEAD_H

#include <stddef.h>
#include <stdint.h>

#define RILL_AHEAD_ARRAYS 4
/* In bytes. Several arrays are each fetched less far ahead, or together they would crowd L1. */
#define RILL_AHEAD_DISTANCE 12288
#define RILL_AHEAD_SHARED_DISTANCE 4096

/* Addresses are integers because they may lie past their array, which a prefetch tolerates. */
typedef struct rill_ahead {
    uint32_t arrays;
    uintptr_t at[RILL_AHEAD_ARRAYS];
    size_t bytes[RILL_AHEAD_ARRAYS];
} rill_ahead;

/* Forgets what the last batch left unfetched. */
static inline void rill_ahead_reset(rill_ahead *ahead) {
    ahead->arrays = 0;
}

/* Notes that the present batch reads `bytes` at `address`, and that later ones read on from it. */
static inline void rill_ahead_note(rill_ahead *ahead, uintptr_t address, size_t bytes) {
    if (ahead->arrays == RILL_AHEAD_ARRAYS) return;
    if (ahead->arrays == 1) ahead->at[0] -= RILL_AHEAD_DISTANCE - RILL_AHEAD_SHARED_DISTANCE;
    ahead->at[ahead->arrays] =
        address + (ahead->arrays ? RILL_AHEAD_SHARED_DISTANCE : RILL_AHEAD_DISTANCE);
    ahead->bytes[ahead->arrays++] = bytes;
}

/* Takes one of `parts` equal shares of what is left, for one of several passes over a batch. */
static inline rill_ahead rill_ahead_share(rill_ahead *ahead, size_t parts) {
    rill_ahead share;
    share.arrays = ahead->arrays;
    for (uint32_t i = 0; i < ahead->arrays; i++) {
        share.at[i] = ahead->at[i];
        share.bytes[i] = ahead->bytes[i] / parts;
        ahead->at[i] += share.bytes[i];
        ahead->bytes[i] -= share.bytes[i];
    }
    return share;
}

/* Fetches such a share at once, between two calls to a loop that cannot. */
static inline void rill_ahead_fetch(rill_ahead *ahead, size_t parts) {
    const rill_ahead share = rill_ahead_share(ahead, parts);
    for (uint32_t i = 0; i < share.arrays; i++)
        for (size_t at = 0; at < share.bytes[i]; at += 64)
            __builtin_prefetch((const void *)(share.at[i] + at)); /* NOLINT(*-int-to-ptr) */
}

#endif
