#include "base/memory.h"

#include "base/arith.h"
#include "base/error.h"

#include <stdatomic.h>
#include <string.h>

/* Past any address space, and low enough that adding padding cannot wrap. */
#define LARGEST_REQUEST ((size_t)1 << 56)

enum { CACHED_BY_MALLOC = 1024 };

static _Atomic int64_t countdown = -1;

rill_memory_fn *_Atomic rill_memory_watcher;

int64_t rill_fail_allocation_after(int64_t successes) {
    return atomic_exchange(&countdown, successes);
}

bool rill_may_allocate_quietly(size_t bytes) {
    /* Relaxed: outside tests this is a constant. */
    const bool struck = atomic_load_explicit(&countdown, memory_order_relaxed) >= 0 &&
                        atomic_fetch_sub(&countdown, 1) == 0;
    return !struck && bytes <= LARGEST_REQUEST;
}

bool rill_may_allocate(size_t bytes) {
    if (rill_may_allocate_quietly(bytes)) return true;
    (void)rill_fail_no_memory();
    return false;
}

static void *checked(void *memory, size_t added) {
    if (memory)
        rill_note_memory((int64_t)added, true);
    else
        (void)rill_fail_no_memory();
    return memory;
}

static size_t bytes_for(size_t count, size_t size) {
    return rill_most(rill_mul_saturating(count, size), 1);
}

void *rill_malloc(size_t count, size_t size) {
    const size_t bytes = bytes_for(count, size);
    return rill_may_allocate(bytes) ? checked(malloc(bytes), bytes) : NULL;
}

void *rill_calloc(size_t count, size_t size) {
    const size_t bytes = bytes_for(count, size);
    if (bytes > CACHED_BY_MALLOC)
        return rill_may_allocate(bytes) ? checked(calloc(1, bytes), bytes) : NULL;
    /* glibc's calloc passes over the thread's cache, and compilers make it of malloc and memset. */
    void *const memory = rill_malloc(bytes, 1);
    if (memory) explicit_bzero(memory, bytes);
    return memory;
}

void *rill_malloc_aligned(size_t count, size_t size, size_t align) {
    if (align <= _Alignof(max_align_t)) return rill_malloc(count, size);
    const size_t bytes = bytes_for(count, size);
    if (!rill_may_allocate(bytes)) return NULL;
    return checked(aligned_alloc(align, rill_round_up(bytes, align)), bytes);
}

bool rill_reserve(void *items, size_t *capacity, size_t needed, size_t size) {
    if (needed <= *capacity) return true;
    const size_t grown = rill_most(rill_most(needed, 4), rill_mul_saturating(*capacity, 2));
    const size_t bytes = bytes_for(grown, size);
    void *array;
    memcpy(&array, items, sizeof array);
    if (!rill_may_allocate(bytes)) return false;
    array = checked(realloc(array, bytes), bytes - *capacity * size);
    if (!array) return false;
    memcpy(items, &array, sizeof array);
    *capacity = grown;
    return true;
}
