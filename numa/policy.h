/* The kernel's memory policy, in terms of domains: placing pages, and asking where they are. */
#ifndef RILL_NUMA_POLICY_H
#define RILL_NUMA_POLICY_H

#include <rill/numa.h>

/* Makes whole pages prefer a domain's node, and with `move` brings over those already touched.
 * A refusal shows in rill_placement_applied. */
void rill_policy_bind(void *data, size_t bytes, uint32_t domain, bool move);

/* Deals pages not yet touched to all the domains in turn. */
void rill_policy_interleave(void *data, size_t bytes);

enum { RILL_MOST_PROBES = 256 };

/* The domain of each of at most RILL_MOST_PROBES addresses, or RILL_NO_DOMAIN. Touches none. */
void rill_policy_locate(const uintptr_t *addresses, size_t count, int32_t *domains);

/* False if the topology is unreadable or described, or if the kernel refuses to bind memory. */
bool rill_placement_applied(void);

#endif
