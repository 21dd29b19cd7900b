/* The public calls that allocate, move and locate arrays. */
#include "base/arith.h"
#include "base/memory.h"
#include "base/poison.h"
#include "numa/arrays.h"
#include "numa/os.h"
#include "numa/policy.h"
#include "numa/pool.h"
#include "numa/sampling.h"
#include "numa/topology.h"

#include <string.h>
#include <sys/mman.h>

static rill_status check_placement(const char *call, rill_placement placement) {
    if ((unsigned)placement <= RILL_PLACE_LOCAL) return RILL_OK;
    return rill_fail(RILL_ERR_ARGUMENT, "%s: %d is not a placement", call, (int)placement);
}

static rill_status check_array(const char *call, const void *array, size_t count, size_t size) {
    const uint64_t bytes = rill_mul_saturating(count, size);
    if (!array && bytes) return rill_fail(RILL_ERR_ARGUMENT, "%s: the array is null", call);
    if (bytes == 0) return RILL_OK;
    /* An asynchronous msync does nothing but check that the range is mapped. */
    const size_t lead = (uintptr_t)array % rill_page_size();
    if (bytes <= INT64_MAX && msync((char *)array - lead, lead + bytes, MS_ASYNC) == 0)
        return RILL_OK;
    return rill_fail(RILL_ERR_ARGUMENT, "%s: %zu items of %zu bytes at %p are not all mapped", call,
                     count, size, array);
}

static void bind_blocks(const rill_placed *array, bool move) {
    size_t from = 0;
    for (uint32_t d = 0; d < rill_domain_count(); d++) {
        const size_t to = rill_block_end(array, d);
        if (to > from) rill_policy_bind(array->data + from, to - from, d, move);
        from = to;
    }
}

/* The kernel would move no page that is on any of the nodes already, so each stripe is sent to its
 * own. Restoring the policy at once keeps the process's number of mappings from growing. */
static void deal_stripes(const rill_placed *array) {
    for (size_t from = 0; from < array->bytes;) {
        char *const stripe = array->data + from;
        const uintptr_t address = (uintptr_t)stripe;
        const size_t bytes =
            rill_least(RILL_HUGE_PAGE - address % RILL_HUGE_PAGE, array->bytes - from);
        rill_policy_bind(stripe, bytes, (uint32_t)(address / RILL_HUGE_PAGE % rill_domain_count()),
                         true);
        rill_policy_interleave(stripe, bytes);
        from += bytes;
    }
}

static void apply(const rill_placed *array, bool move) {
    if (array->placement == RILL_PLACE_BLOCKED)
        bind_blocks(array, move);
    else if (array->placement == RILL_PLACE_LOCAL)
        rill_policy_bind(array->data, array->bytes, array->home, move);
    else if (move)
        deal_stripes(array);
    else
        rill_policy_interleave(array->data, array->bytes);
    rill_layout_forget();
}

void *rill_alloc(size_t count, size_t size, rill_placement placement) {
    const size_t bytes = rill_mul_saturating(count, size);
    if (check_placement("rill_alloc", placement) != RILL_OK || !rill_may_allocate(bytes))
        return NULL;
    rill_placed array = {.bytes = rill_round_up(rill_most(bytes, 1), rill_page_size()),
                         .placement = placement,
                         .home = rill_domain_here(0, 1)};
    array.data = rill_map_fresh(array.bytes, 1);
    if (!array.data) return NULL;
    if (!rill_arrays_add(&array)) {
        rill_os_unmap(array.data, array.bytes);
        return NULL;
    }
    apply(&array, false);
    RILL_POISON(array.data + bytes, array.bytes - bytes);
    return array.data;
}

rill_status rill_free(void *array) {
    if (!array) return RILL_OK;
    const size_t bytes = rill_arrays_remove(array);
    if (bytes == 0)
        return rill_fail(RILL_ERR_ARGUMENT, "rill_free: %p is not a live array from rill_alloc",
                         array);
    RILL_UNPOISON((char *)array + bytes - rill_page_size(), rill_page_size());
    rill_os_unmap(array, bytes);
    rill_layout_forget();
    return RILL_OK;
}

rill_status rill_place(void *array, size_t count, size_t size, rill_placement placement) {
    rill_status status = check_placement("rill_place", placement);
    if (status == RILL_OK) status = check_array("rill_place", array, count, size);
    if (status != RILL_OK) return status;
    /* The pages at the ends may hold the caller's other data. */
    const size_t page = rill_page_size();
    const size_t lead = -(uintptr_t)array & (page - 1);
    if (count * size < lead + page) return RILL_OK;
    const rill_placed whole = {.data = (char *)array + lead,
                               .bytes = (count * size - lead) & ~(page - 1),
                               .placement = placement,
                               .home = rill_domain_here(0, 1)};
    rill_arrays_update(&whole);
    apply(&whole, true);
    return RILL_OK;
}

static void tally(uintptr_t begin, uintptr_t end, uint64_t *bytes) {
    const size_t page = rill_page_size();
    uintptr_t pages[RILL_MOST_PROBES];
    int32_t domains[RILL_MOST_PROBES];
    for (uintptr_t at = begin - begin % page; at < end;) {
        size_t n = 0;
        for (; n < RILL_MOST_PROBES && at < end; at += page) pages[n++] = at;
        rill_the_locator()(pages, n, domains);
        for (size_t i = 0; i < n; i++)
            if (domains[i] != RILL_NO_DOMAIN)
                bytes[domains[i]] += rill_least(pages[i] + page, end) - rill_most(pages[i], begin);
    }
}

rill_status rill_locate_pages(const void *array, size_t count, size_t size, uint64_t *bytes,
                              size_t capacity) {
    if (!bytes)
        return rill_fail(RILL_ERR_ARGUMENT, "rill_locate_pages: the result pointer is null");
    if (capacity < rill_domain_count())
        return rill_fail(RILL_ERR_ARGUMENT,
                         "rill_locate_pages: room for %zu domains, but there are %u", capacity,
                         rill_domain_count());
    const rill_status status = check_array("rill_locate_pages", array, count, size);
    if (status != RILL_OK) return status;
    memset(bytes, 0, capacity * sizeof *bytes);
    tally((uintptr_t)array, (uintptr_t)array + count * size, bytes);
    return RILL_OK;
}
