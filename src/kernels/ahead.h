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
/* A source this small is probably in L2, where prefetching only costs. */
#define RILL_CACHED_BYTES (1 << 20)
#define RILL_AHEAD_PIECE 256 /* elements; see rill_ahead_piece */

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

/* Takes one of `parts` equal shares of what is left, for one of several passes over a batch. A
 * kernel fetches from two ranges at most, so the later arrays wait for the later shares. */
static inline rill_ahead rill_ahead_share(rill_ahead *ahead, size_t parts) {
    rill_ahead share = {.arrays = ahead->arrays};
    if (!ahead->arrays) return share;
    uint32_t wanted = 0;
    for (uint32_t i = 0; i < ahead->arrays; i++) wanted += (uint32_t)ahead->bytes[i];
    if (parts > 1) wanted = (wanted / (uint32_t)parts + 63) & ~63U;
    _Pragma("GCC unroll 4") for (uint32_t i = 0; i < RILL_AHEAD_ARRAYS; i++) {
        if (i >= ahead->arrays) break;
        share.at[i] = ahead->at[i];
        share.bytes[i] = ahead->bytes[i] < wanted ? ahead->bytes[i] : wanted;
        ahead->at[i] += share.bytes[i];
        ahead->bytes[i] -= share.bytes[i];
        wanted -= (uint32_t)share.bytes[i];
    }
    return share;
}

/* Fetches what is left, for a batch that has no more work to do it from. */
static inline void rill_ahead_fetch_all(rill_ahead *ahead) {
    for (uint32_t i = 0; i < ahead->arrays; i++) {
        _Pragma("GCC unroll 4") for (size_t at = 0; at < ahead->bytes[i]; at += 64) {
            __builtin_prefetch((const void *)(ahead->at[i] + at)); /* NOLINT(*-int-to-ptr) */
        }
    }
    rill_ahead_reset(ahead);
}

/* A caller's loop cannot prefetch, so it is run in pieces. This fetches as many lines as a core can
 * await without stalling, and returns how many of the `left` elements to do before the next call.
 */
static inline size_t rill_ahead_piece(rill_ahead *ahead, size_t left) {
    enum { BURST_BYTES = 10 * 64 };
    for (uint32_t i = 0; i < ahead->arrays; i++) {
        if (ahead->bytes[i] < BURST_BYTES) continue;
        _Pragma("GCC unroll 10") for (size_t at = 0; at < BURST_BYTES; at += 64) {
            __builtin_prefetch((const void *)(ahead->at[i] + at)); /* NOLINT(*-int-to-ptr) */
        }
        ahead->at[i] += BURST_BYTES;
        ahead->bytes[i] -= BURST_BYTES;
        const size_t piece = ahead->arrays == 1 ? RILL_AHEAD_PIECE : RILL_AHEAD_PIECE / 2;
        return left < piece ? left : piece;
    }
    return left;
}

/* The same for a loop that is all the work of its batch, and so must fetch as much as it reads. */
static inline size_t rill_ahead_sole_piece(rill_ahead *ahead, size_t left, size_t element_size) {
    const size_t piece = rill_ahead_piece(ahead, left);
    const size_t fetched = element_size >= 8 ? 64 : element_size >= 4 ? 128 : RILL_AHEAD_PIECE;
    return ahead->arrays == 1 && fetched < piece ? fetched : piece;
}

#endif
