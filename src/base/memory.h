/* Heap memory. Every allocation of the library passes through here or through rill_may_allocate,
 * so that a test can fail each in turn. A null result has set the message, and the caller returns
 * RILL_ERR_NO_MEMORY. Release with free(). */
#ifndef RILL_BASE_MEMORY_H
#define RILL_BASE_MEMORY_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

void *rill_malloc(size_t count, size_t size);
void *rill_calloc(size_t count, size_t size);
void *rill_malloc_aligned(size_t count, size_t size, size_t align);

/* Makes room for `needed` items in the array whose pointer is at `items`, doubling *capacity as
 * needed. On failure the array is as it was. */
bool rill_reserve(void *items, size_t *capacity, size_t needed, size_t size);

/* Whether an allocation of this size should be tried. If not, the message is set. */
bool rill_may_allocate(size_t bytes);

/* The same, but the message is left alone. */
bool rill_may_allocate_quietly(size_t bytes);

/* Set by the profiler, to hear on the thread concerned of memory that is taken, or given back
 * (negative). It never hears that `heap` memory is freed. */
typedef void rill_memory_fn(int64_t bytes, bool heap);
extern rill_memory_fn *_Atomic rill_memory_watcher;

static inline void rill_note_memory(int64_t bytes, bool heap) {
    /* Relaxed: it is set before any thread works for a profile. */
    rill_memory_fn *const watcher =
        atomic_load_explicit(&rill_memory_watcher, memory_order_relaxed);
    if (watcher) watcher(bytes, heap);
}

/* For tests: lets `successes` more allocations succeed and fails the next. A negative number fails
 * none. Returns what was left of the previous number, which is negative once it has struck. */
int64_t rill_fail_allocation_after(int64_t successes);

#endif
