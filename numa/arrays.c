#include "numa/arrays.h"

#include "base/arith.h"
#include "base/memory.h"
#include "numa/machine.h"
#include "numa/os.h"
#include "numa/policy.h"
#include "numa/topology.h"

#include <string.h>

/* Under the lock. By falling address, the order in which mmap tends to give them. */
static rill_placed *arrays;
static size_t count, capacity;

size_t rill_block_end(const rill_placed *array, uint32_t domain) {
    if (domain + 1 == rill_domain_count()) return array->bytes;
    uint64_t cpus = 0;
    for (uint32_t d = 0; d <= domain; d++) cpus += rill_domain_cpus(d);
    const uintptr_t start = (uintptr_t)array->data;
    const size_t share =
        (size_t)((rill_uint128)array->bytes * cpus / rill_the_machine()->usable_cpus);
    const uintptr_t cut = (start + share + RILL_HUGE_PAGE / 2) & ~(RILL_HUGE_PAGE - 1);
    return rill_least(rill_most(cut, start) - start, array->bytes);
}

/* The first array that starts at or below the address, or the count. */
static size_t search(uintptr_t address) {
    size_t low = 0;
    size_t high = count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if ((uintptr_t)arrays[middle].data > address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool rill_arrays_add(const rill_placed *array) {
    rill_numa_lock();
    const bool room = rill_reserve(&arrays, &capacity, count + 1, sizeof *arrays);
    if (room) {
        const size_t at = search((uintptr_t)array->data);
        memmove(&arrays[at + 1], &arrays[at], (count++ - at) * sizeof *arrays);
        arrays[at] = *array;
    }
    rill_numa_unlock();
    return room;
}

size_t rill_arrays_remove(const void *data) {
    size_t bytes = 0;
    rill_numa_lock();
    const size_t at = search((uintptr_t)data);
    if (at < count && arrays[at].data == data) {
        bytes = arrays[at].bytes;
        memmove(&arrays[at], &arrays[at + 1], (--count - at) * sizeof *arrays);
    }
    rill_numa_unlock();
    return bytes;
}

void rill_arrays_update(const rill_placed *array) {
    rill_numa_lock();
    const size_t at = search((uintptr_t)array->data);
    if (at < count && arrays[at].data == array->data &&
        arrays[at].bytes - array->bytes <= rill_page_size()) {
        arrays[at].placement = array->placement;
        arrays[at].home = array->home;
    }
    rill_numa_unlock();
}

static int32_t intended_domain(uintptr_t address) {
    const size_t at = search(address);
    if (at == count) return RILL_NO_DOMAIN;
    const rill_placed *const array = &arrays[at];
    const size_t offset = address - (uintptr_t)array->data;
    if (offset >= array->bytes) return RILL_NO_DOMAIN;
    if (array->placement == RILL_PLACE_LOCAL) return (int32_t)array->home;
    if (array->placement == RILL_PLACE_INTERLEAVED)
        return (int32_t)(offset / rill_page_size() % rill_domain_count());
    uint32_t domain = 0;
    while (offset >= rill_block_end(array, domain)) domain++;
    return (int32_t)domain;
}

static void locate_intended(const uintptr_t *addresses, size_t n, int32_t *domains) {
    rill_numa_lock();
    for (size_t i = 0; i < n; i++) domains[i] = intended_domain(addresses[i]);
    rill_numa_unlock();
}

rill_locator *rill_the_locator(void) {
    return rill_the_machine()->origin == RILL_TOPOLOGY_DESCRIBED ? locate_intended
                                                                 : rill_policy_locate;
}
