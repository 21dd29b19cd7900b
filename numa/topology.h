/* The machine as this job may use it. A domain is the usable CPUs that share their nearest memory,
 * and each usable CPU is in exactly one. */
#ifndef RILL_NUMA_TOPOLOGY_H
#define RILL_NUMA_TOPOLOGY_H

#include <rill/numa.h>

/* At least 1. The first call loads the topology, which takes milliseconds, so a stream asks only
 * once it has decided to fork. If it cannot be read, there is one domain. */
uint32_t rill_domain_count(void);

/* The domain of the CPU that the calling thread is on now. On a described topology (synthetic or
 * XML) no thread is on any, so the workers of a team are dealt to the domains by index. */
uint32_t rill_domain_here(uint32_t worker, uint32_t team);

/* The k-th nearest domain to `from`, for k below the count. The 0th is `from` itself. */
uint32_t rill_domain_near(uint32_t from, uint32_t k);

/* How many usable CPUs the domain has: at least 1. */
uint32_t rill_domain_cpus(uint32_t domain);

#endif
