#include "numa/arena.h"

#include "base/arith.h"
#include "base/memory.h"

#include <string.h>

/* Blocks share a chunk, so AddressSanitizer is told where each one ends. */
#if defined(__SANITIZE_ADDRESS__)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(address, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(address, size) ((void)0)
#endif

enum { CHUNK_BYTES = 32 << 10 };

typedef struct rill_chunk {
    struct rill_chunk *next;
} rill_chunk;

static bool grow(rill_arena *arena, size_t needed) {
    const size_t bytes = rill_most(rill_add_saturating(needed, sizeof(rill_chunk)), CHUNK_BYTES);
    rill_chunk *const chunk = rill_malloc(1, bytes);
    if (!chunk) return false;
    chunk->next = arena->chunks;
    arena->chunks = chunk;
    arena->next = (char *)(chunk + 1);
    arena->end = (char *)chunk + bytes;
    ASAN_POISON_MEMORY_REGION(arena->next, bytes - sizeof *chunk);
    return true;
}

void *rill_arena_alloc(rill_arena *arena, size_t count, size_t size, size_t align) {
    align = rill_most(align, RILL_CACHE_LINE);
    const size_t bytes = rill_add_saturating(rill_mul_saturating(count, size), RILL_ARENA_SLACK);
    const size_t needed = rill_add_saturating(bytes, align);
    if (!rill_may_allocate(needed)) return NULL;
    if (needed > (uintptr_t)arena->end - (uintptr_t)arena->next && !grow(arena, needed))
        return NULL;
    char *const block = arena->next + (-(uintptr_t)arena->next & (align - 1));
    arena->next = block + bytes;
    ASAN_UNPOISON_MEMORY_REGION(block, bytes);
    return block;
}

void *rill_arena_zeroed(rill_arena *arena, size_t size, size_t align) {
    void *const block = rill_arena_alloc(arena, 1, size, align);
    return block ? memset(block, 0, size) : NULL;
}

void rill_arena_release(rill_arena *arena) {
    while (arena->chunks) {
        rill_chunk *const chunk = arena->chunks;
        arena->chunks = chunk->next;
        free(chunk);
    }
    *arena = rill_arena_on(arena->domain);
}
