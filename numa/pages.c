#include "numa/pages.h"

#include "base/arith.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/poison.h"
#include "numa/os.h"
#include "numa/policy.h"
#include "numa/pool.h"

enum { CACHED_BYTES = 32 << 10 };

/* Eight sizes to a doubling, so that requests that differ a little share mappings. */
static size_t size_class(size_t bytes) {
    const size_t step = ((size_t)1 << rill_floor_log2(bytes)) / 8;
    return rill_round_up(bytes, rill_most(step, rill_page_size()));
}

/* aligned_alloc costs several times what malloc does, so this aligns by hand and notes the heap's
 * own pointer just before the data. */
static void *from_heap(size_t bytes, size_t align) {
    char *const start = malloc(bytes + align);
    if (!start) return NULL;
    char *const data = start + align - ((uintptr_t)start & (align - 1));
    ((void **)(void *)data)[-1] = start;
    RILL_POISON(data + bytes, (size_t)(start + align - data));
    return data;
}

static rill_region from_pool(size_t bytes, size_t align, int32_t domain) {
    rill_region m = rill_pool_take(bytes, align, domain);
    if (m.data) return m;
    m = (rill_region){.data = rill_map_fresh(bytes, align), .bytes = bytes, .domain = domain};
    if (!m.data) return m;
    if (domain != RILL_NO_DOMAIN) rill_policy_bind(m.data, bytes, (uint32_t)domain, false);
    RILL_POISON(m.data, bytes);
    return m;
}

rill_status rill_pages_take(rill_pages *out, size_t bytes, size_t align, int32_t domain) {
    *out = (rill_pages){0};
    align = rill_most(align, RILL_CACHE_LINE);
    if (!rill_may_allocate(rill_add_saturating(bytes, align))) return RILL_ERR_NO_MEMORY;
    if (domain == RILL_NO_DOMAIN && bytes + align < RILL_POOLED_BYTES) {
        void *const data = from_heap(bytes, align);
        if (!data) return rill_fail_no_memory();
        *out = (rill_pages){.data = data, .bytes = bytes, .domain = domain};
        return RILL_OK;
    }
    const rill_region m = from_pool(size_class(rill_most(bytes, 1) + RILL_RED_ZONE), align, domain);
    if (!m.data) return RILL_ERR_NO_MEMORY;
    RILL_UNPOISON(m.data, bytes);
    *out = (rill_pages){.data = m.data, .bytes = bytes, .domain = domain, .mapped = m.bytes};
    return RILL_OK;
}

rill_status rill_pages_take_near(rill_pages *out, size_t bytes, size_t align, int32_t domain) {
    return rill_pages_take(out, bytes, align, bytes < CACHED_BYTES ? RILL_NO_DOMAIN : domain);
}

void rill_pages_give(rill_pages *pages) {
    if (pages->mapped)
        rill_pool_give((rill_region){pages->data, pages->mapped, pages->domain});
    else if (pages->data)
        free(((void **)pages->data)[-1]);
    *pages = (rill_pages){0};
}
