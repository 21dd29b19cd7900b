#include "numa/pool.h"

#include "base/arith.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/poison.h"
#include "base/spare.h"
#include "numa/os.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SLOTS = 4096, DEFAULT_LIMIT = 512 << 20, SHARE_OF_MEMORY = 16 };

static pthread_once_t once = PTHREAD_ONCE_INIT;

/* Under the lock. */
static rill_pool_state state;
static rill_region kept[SLOTS]; /* oldest first */
static size_t count;

static void read_limit(void) {
    const uint64_t memory =
        rill_mul_saturating((uint64_t)sysconf(_SC_PHYS_PAGES), rill_page_size());
    state.limit = rill_least(DEFAULT_LIMIT, memory / SHARE_OF_MEMORY);
    const char *const text = getenv("RILL_POOL_MIB"); // NOLINT(concurrency-mt-unsafe): read once
    if (!text || !*text) return;
    state.variable_bad = text[strspn(text, "0123456789")] != '\0';
    if (!state.variable_bad) state.limit = rill_mul_saturating(strtoull(text, NULL, 10), 1 << 20);
}

static void enter(void) {
    (void)pthread_once(&once, read_limit);
    rill_numa_lock();
}

static rill_region withdraw(size_t slot) {
    const rill_region mapping = kept[slot];
    memmove(&kept[slot], &kept[slot + 1], (--count - slot) * sizeof *kept);
    state.bytes -= mapping.bytes;
    return mapping;
}

static void unmap(rill_region mapping) {
    RILL_UNPOISON(mapping.data, mapping.bytes);
    rill_os_unmap(mapping.data, mapping.bytes);
}

/* Unmapping takes milliseconds, so the lock is let go meanwhile. */
static size_t evict_oldest(void) {
    const rill_region oldest = withdraw(0);
    rill_numa_unlock();
    unmap(oldest);
    rill_numa_lock();
    return oldest.bytes;
}

rill_region rill_pool_take(size_t bytes, size_t align, int32_t domain) {
    size_t best = SLOTS;
    size_t bound = 2 * bytes;
    enter();
    for (size_t slot = count; slot-- > 0 && bound > bytes;) {
        const rill_region *const m = &kept[slot];
        if (m->domain != domain || m->bytes < bytes || m->bytes >= bound) continue;
        if ((uintptr_t)m->data & (align - 1)) continue;
        best = slot;
        bound = m->bytes;
    }
    const rill_region found = best < SLOTS ? withdraw(best) : (rill_region){0};
    rill_numa_unlock();
    /* If none was found, the caller maps one that comes back here in the same way. */
    rill_note_memory((int64_t)(found.data ? found.bytes : bytes), false);
    return found;
}

void rill_pool_give(rill_region mapping) {
    rill_note_memory(-(int64_t)mapping.bytes, false);
    RILL_POISON(mapping.data, mapping.bytes);
    enter();
    while (mapping.bytes <= state.limit &&
           (count == SLOTS || state.bytes > state.limit - mapping.bytes))
        (void)evict_oldest();
    const bool fits = mapping.bytes <= state.limit;
    if (fits) {
        kept[count++] = mapping;
        state.bytes += mapping.bytes;
    }
    rill_numa_unlock();
    if (!fits) unmap(mapping);
}

size_t rill_trim(void) {
    size_t bytes = 0;
    rill_spare_trim();
    enter();
    /* Counted, so that threads that keep giving cannot hold this one here. */
    for (size_t left = count; left > 0 && count > 0; left--) bytes += evict_oldest();
    rill_numa_unlock();
    return bytes;
}

void rill_set_pool_limit(size_t bytes) {
    enter();
    state.limit = bytes;
    while (state.bytes > state.limit) (void)evict_oldest();
    rill_numa_unlock();
}

rill_pool_state rill_pool_inspect(void) {
    enter();
    const rill_pool_state now = state;
    rill_numa_unlock();
    return now;
}

void *rill_map_fresh(size_t bytes, size_t align) {
    void *data = rill_os_map(bytes, align);
    if (!data && rill_trim() > 0) data = rill_os_map(bytes, align);
    if (!data) (void)rill_fail_no_memory();
    return data;
}
