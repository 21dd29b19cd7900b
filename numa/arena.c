#include "numa/arena.h"

#include "base/arith.h"
#include "base/memory.h"
#include "base/poison.h"
#include "base/spare.h"
#include "numa/pages.h"

#include <string.h>

enum { FIRST_CHUNK_BYTES = 32 << 10, HUGE_CHUNK_BYTES = 2 << 20 };

typedef struct rill_chunk {
    struct rill_chunk *next;
    rill_pages pages;
    bool spare; /* it is not from rill_pages_take, but from the thread's spare blocks */
} rill_chunk;

static char *aligned(char *address, size_t align) {
    return address + (-(uintptr_t)address & (align - 1));
}

/* The room in a new chunk, or null. */
static char *add_chunk(rill_arena *arena, size_t room) {
    const size_t bytes = sizeof(rill_chunk) + room;
    const bool spare =
        (arena->domain == RILL_NO_DOMAIN || arena->brief) && bytes <= RILL_SPARE_LARGEST;
    rill_pages pages = {.bytes = bytes};
    if (spare)
        pages.data = rill_spare_take_unnoted(bytes, 0);
    else
        (void)rill_pages_take(&pages, bytes, 0, arena->domain);
    rill_chunk *const chunk = pages.data;
    if (!chunk) return NULL;
    *chunk = (rill_chunk){arena->chunks, pages, spare};
    arena->chunks = chunk;
    arena->held += room;
    /* The pool notes what is mapped. */
    if (!pages.mapped) rill_note_memory((int64_t)pages.bytes, false);
    RILL_POISON(chunk + 1, room);
    return (char *)(chunk + 1);
}

/* A huge page is resident however little of it is used, so a chunk is at most an eighth of what the
 * arena holds. That bounds the waste on a team of any size. */
static size_t chunk_bytes(const rill_arena *arena) {
    const size_t eighth = (size_t)1 << rill_floor_log2(arena->held / 8 + 1);
    return rill_least(rill_most(eighth, FIRST_CHUNK_BYTES), HUGE_CHUNK_BYTES);
}

static char *cut_off(rill_arena *arena, size_t bytes, size_t align) {
    char *const block = aligned(arena->next, align);
    arena->next = block + bytes;
    return block;
}

__attribute__((noinline)) static char *from_new_chunk(rill_arena *arena, size_t bytes,
                                                      size_t align) {
    const size_t room = chunk_bytes(arena) - sizeof(rill_chunk);
    const bool alone = bytes + align > room / 2;
    char *const start = add_chunk(arena, alone ? bytes + align : room);
    if (!start) return NULL;
    if (alone) return aligned(start, align);
    arena->next = start;
    arena->end = start + room;
    return cut_off(arena, bytes, align);
}

void *rill_arena_alloc(rill_arena *arena, size_t count, size_t size, size_t align) {
    align = rill_most(align, RILL_CACHE_LINE);
    const size_t asked = rill_mul_saturating(count, size);
    /* Whatever passes this is too small for a sum below to wrap. */
    if (!rill_may_allocate(asked | align)) return NULL;
    const size_t bytes = asked + RILL_ARENA_SLACK + RILL_RED_ZONE;
    char *const block = bytes + align <= (uintptr_t)arena->end - (uintptr_t)arena->next
                            ? cut_off(arena, bytes, align)
                            : from_new_chunk(arena, bytes, align);
    if (block) RILL_UNPOISON(block, bytes - RILL_RED_ZONE);
    return block;
}

void *rill_arena_zeroed(rill_arena *arena, size_t size, size_t align) {
    void *const block = rill_arena_alloc(arena, 1, size, align);
    return block ? memset(block, 0, size) : NULL;
}

void rill_arena_move(rill_arena *arena, int32_t domain) {
    if (domain != arena->domain || arena->brief)
        *arena = (rill_arena){.chunks = arena->chunks, .domain = domain};
}

void rill_arena_release(rill_arena *arena) {
    while (arena->chunks) {
        rill_pages pages = arena->chunks->pages;
        const bool spare = arena->chunks->spare;
        arena->chunks = arena->chunks->next;
        if (!pages.mapped) rill_note_memory(-(int64_t)pages.bytes, false);
        if (spare)
            rill_spare_give(pages.data);
        else
            rill_pages_give(&pages);
    }
    *arena = rill_arena_on(arena->domain);
}
