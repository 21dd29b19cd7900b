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

enum { DEFAULT_LIMIT = 512 << 20, SHARE_OF_MEMORY = 16 };

/* The first shelf is for memory in no domain. Domains past the last shelf share with earlier ones.
 */
enum { SHELVES = 1 + 32, SLOTS = 2048 };

typedef struct entry {
    rill_region mapping;
    uint64_t stamp; /* when it was given; never 0 */
} entry;

/* One domain's mappings. Nobody holds two shelves' locks, except across a fork. */
typedef struct shelf {
    _Alignas(2 * RILL_CACHE_LINE) pthread_mutex_t lock;
    _Atomic uint64_t oldest; /* the first entry's stamp, or 0. It is read without the lock */
    size_t count;
} shelf;

static pthread_once_t once = PTHREAD_ONCE_INIT;
__extension__ static shelf shelves[SHELVES] = {
    [0 ... SHELVES - 1] = {.lock = PTHREAD_MUTEX_INITIALIZER}};
static entry entries[SHELVES][SLOTS]; /* by shelf, oldest first */

/* The limit is on all shelves together. */
static _Atomic size_t limit, held;
static _Atomic uint64_t stamps;
static bool variable_bad;

static void lock_all(void) {
    for (size_t i = 0; i < SHELVES; i++) (void)pthread_mutex_lock(&shelves[i].lock);
}

static void unlock_all(void) {
    for (size_t i = 0; i < SHELVES; i++) (void)pthread_mutex_unlock(&shelves[i].lock);
}

/* At load time, because the first use may itself race with a fork. */
__attribute__((constructor)) static void guard_forks(void) {
    (void)pthread_atfork(lock_all, unlock_all, unlock_all);
}

static void read_limit(void) {
    const uint64_t memory =
        rill_mul_saturating((uint64_t)sysconf(_SC_PHYS_PAGES), rill_page_size());
    limit = rill_least(DEFAULT_LIMIT, memory / SHARE_OF_MEMORY);
    const char *const text = getenv("RILL_POOL_MIB"); // NOLINT(concurrency-mt-unsafe): read once
    if (!text || !*text) return;
    variable_bad = text[strspn(text, "0123456789")] != '\0';
    if (!variable_bad) limit = rill_mul_saturating(strtoull(text, NULL, 10), 1 << 20);
}

static size_t shelf_for(int32_t domain) {
    return domain == RILL_NO_DOMAIN ? 0 : 1 + (size_t)domain % (SHELVES - 1);
}

/* Under the shelf's lock. */
static rill_region withdraw(size_t number, size_t slot) {
    shelf *const s = &shelves[number];
    entry *const kept = entries[number];
    const rill_region mapping = kept[slot].mapping;
    memmove(&kept[slot], &kept[slot + 1], (--s->count - slot) * sizeof *kept);
    if (!slot) s->oldest = s->count ? kept[0].stamp : 0;
    held -= mapping.bytes;
    return mapping;
}

/* It takes milliseconds, so no lock is held meanwhile. */
static size_t unmap(rill_region mapping) {
    RILL_UNPOISON(mapping.data, mapping.bytes);
    rill_os_unmap(mapping.data, mapping.bytes);
    return mapping.bytes;
}

/* Unmaps the oldest of all mappings, if it was given no later than `latest`, and returns its size.
 */
static size_t evict_oldest(uint64_t latest) {
    for (;;) {
        size_t number = SHELVES;
        uint64_t stamp = latest;
        for (size_t i = 0; i < SHELVES; i++) {
            const uint64_t oldest = shelves[i].oldest;
            if (!oldest || oldest > stamp) continue;
            number = i;
            stamp = oldest;
        }
        if (number == SHELVES) return 0;
        shelf *const s = &shelves[number];
        (void)pthread_mutex_lock(&s->lock);
        const rill_region found = s->oldest == stamp ? withdraw(number, 0) : (rill_region){0};
        (void)pthread_mutex_unlock(&s->lock);
        if (found.data) return unmap(found);
    }
}

static void keep_to_limit(void) {
    while (held > limit && evict_oldest(UINT64_MAX)) {
    }
}

rill_region rill_pool_take(size_t bytes, size_t align, int32_t domain) {
    const size_t number = shelf_for(domain);
    shelf *const s = &shelves[number];
    size_t best = SLOTS;
    size_t bound = 2 * bytes;
    (void)pthread_mutex_lock(&s->lock);
    for (size_t slot = s->count; slot-- > 0 && bound > bytes;) {
        const rill_region *const m = &entries[number][slot].mapping;
        if (m->domain != domain || m->bytes < bytes || m->bytes >= bound) continue;
        if ((uintptr_t)m->data & (align - 1)) continue;
        best = slot;
        bound = m->bytes;
    }
    const rill_region found = best < SLOTS ? withdraw(number, best) : (rill_region){0};
    (void)pthread_mutex_unlock(&s->lock);
    /* If none was found, the caller maps one that comes back here in the same way. */
    rill_note_memory((int64_t)(found.data ? found.bytes : bytes), false);
    return found;
}

/* Returns the mapping that had to make way for it, if any. */
static rill_region shelve(rill_region mapping) {
    const size_t number = shelf_for(mapping.domain);
    shelf *const s = &shelves[number];
    (void)pthread_mutex_lock(&s->lock);
    const rill_region ousted = s->count == SLOTS ? withdraw(number, 0) : (rill_region){0};
    entries[number][s->count++] = (entry){mapping, atomic_fetch_add(&stamps, 1) + 1};
    if (s->count == 1) s->oldest = entries[number][0].stamp;
    held += mapping.bytes;
    (void)pthread_mutex_unlock(&s->lock);
    return ousted;
}

void rill_pool_give(rill_region mapping) {
    rill_note_memory(-(int64_t)mapping.bytes, false);
    RILL_POISON(mapping.data, mapping.bytes);
    (void)pthread_once(&once, read_limit);
    (void)unmap(mapping.bytes <= limit ? shelve(mapping) : mapping);
    keep_to_limit();
}

size_t rill_trim(void) {
    /* Only what is there now, so that threads that keep giving cannot hold this one here. */
    const uint64_t latest = stamps;
    size_t bytes = 0;
    rill_spare_trim();
    for (size_t freed; (freed = evict_oldest(latest));) bytes += freed;
    return bytes;
}

void rill_set_pool_limit(size_t bytes) {
    (void)pthread_once(&once, read_limit);
    limit = bytes;
    keep_to_limit();
}

rill_pool_state rill_pool_inspect(void) {
    (void)pthread_once(&once, read_limit);
    return (rill_pool_state){held, limit, variable_bad};
}

void *rill_map_fresh(size_t bytes, size_t align) {
    void *data = rill_os_map(bytes, align);
    if (!data && rill_trim() > 0) data = rill_os_map(bytes, align);
    if (!data) (void)rill_fail_no_memory();
    return data;
}
