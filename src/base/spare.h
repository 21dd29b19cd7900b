/* Heap blocks that a thread keeps for its next call, so that a warm call allocates nothing. A block
 * may be given back on any thread, and returns to the one that took it, or to the heap if that has
 * ended. As in memory.h, a test can fail each request, and null has set the message. */
#ifndef RILL_BASE_SPARE_H
#define RILL_BASE_SPARE_H

#include <stdbool.h>
#include <stddef.h>

/* The largest block that is kept, and the most bytes that one thread keeps. */
enum { RILL_SPARE_LARGEST = 128 << 10, RILL_SPARE_BUDGET = 256 << 10 };

/* Uninitialised, and aligned to `align` (a power of two, or 0) and to a pair of cache lines. */
void *rill_spare_take(size_t bytes, size_t align);
void *rill_spare_zeroed(size_t bytes);

/* As rill_spare_take, for a caller that tells the profiler itself. */
void *rill_spare_take_unnoted(size_t bytes, size_t align);

/* As rill_reserve, for an array that is such a block or null. */
bool rill_spare_reserve(void *items, size_t *capacity, size_t needed, size_t size);

/* Harmless on null. */
void rill_spare_give(void *block);

/* Frees the calling thread's idle blocks, and the rest as they are given back. */
void rill_spare_trim(void);

/* A thread may hold one block between calls. It is given back when the thread holds another, which
 * may be null, or ends. A thread that is ending holds none. */
void rill_spare_hold(void *block);
void *rill_spare_held(void);

#endif
