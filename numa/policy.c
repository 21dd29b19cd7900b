#include "numa/policy.h"

#include "numa/machine.h"
#include "numa/os.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <unistd.h>

static pthread_once_t trial_once = PTHREAD_ONCE_INIT;
static atomic_bool refused;

/* Without HWLOC_MEMBIND_STRICT, a full node overflows to the others and does not end the job. */
static void set_policy(void *data, size_t bytes, hwloc_const_nodeset_t nodes,
                       hwloc_membind_policy_t policy, int flags) {
    if (hwloc_set_area_membind(rill_the_machine()->topology, data, bytes, nodes, policy,
                               flags | HWLOC_MEMBIND_BYNODESET) != 0)
        atomic_store(&refused, true);
}

static bool has_choice(const rill_machine *m) {
    return m->origin == RILL_TOPOLOGY_DETECTED && m->memory_count > 1;
}

static hwloc_const_nodeset_t node_of(const rill_machine *m, uint32_t domain) {
    return m->memories[m->domains[domain].memory].node->nodeset;
}

void rill_policy_bind(void *data, size_t bytes, uint32_t domain, bool move) {
    const rill_machine *const m = rill_the_machine();
    if (!has_choice(m)) return;
    set_policy(data, bytes, node_of(m, domain), HWLOC_MEMBIND_BIND,
               move ? HWLOC_MEMBIND_MIGRATE : 0);
}

void rill_policy_interleave(void *data, size_t bytes) {
    const rill_machine *const m = rill_the_machine();
    if (has_choice(m)) set_policy(data, bytes, m->domain_nodes, HWLOC_MEMBIND_INTERLEAVE, 0);
}

static void try_binding(void) {
    const size_t bytes = rill_page_size();
    void *const page = rill_os_map(bytes, 1);
    if (!page) return;
    set_policy(page, bytes, node_of(rill_the_machine(), 0), HWLOC_MEMBIND_BIND, 0);
    rill_os_unmap(page, bytes);
}

bool rill_placement_applied(void) {
    if (rill_the_machine()->origin != RILL_TOPOLOGY_DETECTED) return false;
    (void)pthread_once(&trial_once, try_binding);
    return !atomic_load(&refused);
}

/* hwloc gives only the union over a range, at a system call each. With no target nodes, move_pages
 * answers for many separate pages at once. */
void rill_policy_locate(const uintptr_t *addresses, size_t count, int32_t *domains) {
    int nodes[RILL_MOST_PROBES] = {0};
    const bool known = syscall(SYS_move_pages, 0, count, addresses, NULL, nodes, 0) == 0;
    for (size_t i = 0; i < count; i++)
        domains[i] = known ? rill_domain_of_node(nodes[i]) : RILL_NO_DOMAIN;
}
