#include "base/spare.h"

#include "base/arith.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/poison.h"

#include <pthread.h>
#include <string.h>

/* Sizes are powers of two from ALIGN up. WAYS bounds the search among blocks that are in use. */
enum { ALIGN_SHIFT = 7, ALIGN = 1 << ALIGN_SHIFT, SIZES = 11, WAYS = 32 };
_Static_assert(ALIGN << (SIZES - 1) == RILL_SPARE_LARGEST, "the sizes reach the largest block");

/* Whichever comes second of giving a block back and letting it go frees it. */
typedef enum standing { IDLE, LENT, LET_GO } standing;

/* It lies just before its block. */
typedef struct tag {
    void *start; /* the heap's own pointer */
    struct tag *next;
    const struct shelf *owner;
    _Atomic standing standing;
} tag;

/* A thread's blocks, idle or lent. No other thread touches it. */
typedef struct shelf {
    tag *blocks[SIZES];
    size_t bytes;
    void *held;
    bool open; /* the thread's end will clear it */
    bool ended;
} shelf;

static _Thread_local shelf own;
static pthread_once_t once = PTHREAD_ONCE_INIT;
static pthread_key_t key;
static _Atomic bool has_key;

static void let_all_go(shelf *s) {
    for (size_t size = 0; size < SIZES; size++) {
        while (s->blocks[size]) {
            tag *const t = s->blocks[size];
            s->blocks[size] = t->next;
            if (atomic_exchange(&t->standing, LET_GO) == IDLE) free(t->start);
        }
    }
    s->bytes = 0;
}

static void close_shelf(void *closed) {
    shelf *const s = closed;
    rill_spare_give(s->held);
    let_all_go(s);
    *s = (shelf){.ended = true};
}

static void make_key(void) {
    has_key = pthread_key_create(&key, close_shelf) == 0;
}

/* After dlclose, a thread that ends must not call close_shelf. */
__attribute__((destructor)) static void drop_key(void) {
    if (!atomic_exchange(&has_key, false)) return;
    (void)pthread_key_delete(key);
    close_shelf(&own);
}

static bool open_shelf(shelf *s) {
    if (s->open || s->ended) return s->open;
    (void)pthread_once(&once, make_key);
    return s->open = has_key && pthread_setspecific(key, s) == 0;
}

#ifdef RILL_ASAN

/* Nothing is kept, so that every block has its exact size and a quarantine. */
static void *take(size_t bytes, size_t align) {
    void *block;
    return posix_memalign(&block, rill_most(align, ALIGN), bytes) == 0 ? block : NULL;
}

void rill_spare_give(void *block) {
    free(block);
}

#else

static tag *new_block(size_t bytes, size_t align) {
    char *const start = malloc(sizeof(tag) + align + bytes);
    if (!start) return NULL;
    char *const least = start + sizeof(tag);
    tag *const t = (tag *)(void *)(least + (-(uintptr_t)least & (align - 1))) - 1;
    *t = (tag){.start = start, .standing = LET_GO};
    return t;
}

/* A shelf that is full starts afresh, so it comes to hold what the thread uses now. */
__attribute__((noinline)) static void *shelve_new(shelf *s, uint32_t size, size_t rivals) {
    const size_t bytes = (size_t)ALIGN << size;
    tag *const t = new_block(bytes, ALIGN);
    if (!t) return NULL;
    if (!open_shelf(s)) return t + 1;
    if (rivals == WAYS || s->bytes + bytes > RILL_SPARE_BUDGET) let_all_go(s);
    *t = (tag){t->start, s->blocks[size], s, LENT};
    s->blocks[size] = t;
    s->bytes += bytes;
    return t + 1;
}

static void *take(size_t bytes, size_t align) {
    if (bytes > RILL_SPARE_LARGEST || align > ALIGN) {
        tag *const t = new_block(bytes, rill_most(align, ALIGN));
        return t ? t + 1 : NULL;
    }
    shelf *const s = &own;
    const uint32_t size = rill_floor_log2((bytes - 1) | (ALIGN - 1)) + 1 - ALIGN_SHIFT;
    size_t rivals = 0;
    for (tag *t = s->blocks[size]; t; t = t->next, rivals++) {
        if (atomic_load_explicit(&t->standing, memory_order_acquire) != IDLE) continue;
        /* Relaxed: only its owner touches an idle block. */
        atomic_store_explicit(&t->standing, LENT, memory_order_relaxed);
        return t + 1;
    }
    return shelve_new(s, size, rivals);
}

void rill_spare_give(void *block) {
    if (!block) return;
    tag *const t = (tag *)block - 1;
    /* Relaxed: only its owner lets a block go, so the owner races with nobody. */
    if (t->owner == &own && atomic_load_explicit(&t->standing, memory_order_relaxed) == LENT)
        atomic_store_explicit(&t->standing, IDLE, memory_order_relaxed);
    else if (atomic_exchange(&t->standing, IDLE) == LET_GO)
        free(t->start);
}

#endif

void *rill_spare_take_unnoted(size_t bytes, size_t align) {
    if (!rill_may_allocate(bytes | align)) return NULL;
    void *const block = take(rill_most(bytes, 1), align);
    if (!block) (void)rill_fail_no_memory();
    return block;
}

void *rill_spare_take(size_t bytes, size_t align) {
    void *const block = rill_spare_take_unnoted(bytes, align);
    if (block) rill_note_memory((int64_t)bytes, true);
    return block;
}

void *rill_spare_zeroed(size_t bytes) {
    void *const block = rill_spare_take(bytes, 0);
    return block ? memset(block, 0, bytes) : NULL;
}

bool rill_spare_reserve(void *items, size_t *capacity, size_t needed, size_t size) {
    if (needed <= *capacity) return true;
    const size_t grown = rill_most(rill_most(needed, 4), rill_mul_saturating(*capacity, 2));
    void *const fresh = rill_spare_take(rill_mul_saturating(grown, size), 0);
    if (!fresh) return false;
    void *old;
    memcpy(&old, items, sizeof old);
    if (old) memcpy(fresh, old, *capacity * size);
    rill_spare_give(old);
    memcpy(items, &fresh, sizeof fresh);
    *capacity = grown;
    return true;
}

void rill_spare_trim(void) {
    let_all_go(&own);
}

void rill_spare_hold(void *block) {
    shelf *const s = &own;
    const bool holds = block && open_shelf(s);
    rill_spare_give(s->held);
    s->held = holds ? block : NULL;
    if (!holds) rill_spare_give(block);
}

void *rill_spare_held(void) {
    return own.held;
}
