/* An arena: memory for one worker, handed out in order and released all at once. */
#ifndef RILL_NUMA_ARENA_H
#define RILL_NUMA_ARENA_H

#include <rill/numa.h>

/* Every block can be written this far past its end, so that kernels may store whole vectors. */
#define RILL_ARENA_SLACK 64

typedef struct rill_arena {
    struct rill_chunk *chunks;
    char *next;
    char *end;
    int32_t domain; /* where new chunks are placed, or RILL_NO_DOMAIN */
    bool brief;     /* see rill_arena_visit */
    size_t held;    /* bytes taken on that domain */
} rill_arena;

static inline rill_arena rill_arena_on(int32_t domain) {
    return (rill_arena){.domain = domain};
}

/* Uninitialised room for `count` items, aligned to `align` and to a cache line. Null, with the
 * message set, if there is no memory. */
void *rill_arena_alloc(rill_arena *arena, size_t count, size_t size, size_t align);

/* The same for one zeroed object. */
void *rill_arena_zeroed(rill_arena *arena, size_t size, size_t align);

/* Later blocks come from `domain`. Earlier ones stay valid, and where they are. */
void rill_arena_move(rill_arena *arena, int32_t domain);

/* The same for brief work by a thread that is on `domain`. Small chunks are then that thread's own
 * spare blocks, which it touched first, and which need no lock. */
static inline void rill_arena_visit(rill_arena *arena, int32_t domain) {
    arena->domain = domain;
    arena->brief = true;
}

/* Frees every block. The arena can be used again. */
void rill_arena_release(rill_arena *arena);

#endif
