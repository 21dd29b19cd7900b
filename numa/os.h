/* The narrow layer over the kernel: mappings and a lock. It knows no topology. */
#ifndef RILL_NUMA_OS_H
#define RILL_NUMA_OS_H

#include <rill/numa.h>

/* A huge page is placed whole, so placement changes only at multiples of this. */
#define RILL_HUGE_PAGE ((size_t)2 << 20)

size_t rill_page_size(void);

/* Fresh zeroed pages, or null. `bytes` is a multiple of the page size. A mapping that can hold a
 * huge page is aligned for one and asks for them. */
void *rill_os_map(size_t bytes, size_t align);
void rill_os_unmap(void *data, size_t bytes);

/* Whether the process's limits would allow that much more memory to be mapped now. */
bool rill_os_has_room(size_t bytes);

/* One lock for this folder's short critical sections, other than the pool's. The child of a fork
 * finds it free. */
void rill_numa_lock(void);
void rill_numa_unlock(void);

#endif
