#include "numa/topology.h"

#include <hwloc.h>
#include <pthread.h>
#include <sched.h>
#include <stdbool.h>

static pthread_once_t once = PTHREAD_ONCE_INIT;
static uint32_t domain_count = 1;
static bool real;
static uint16_t domain_of_cpu[CPU_SETSIZE];

static void partition(hwloc_topology_t topology) {
    bool taken[CPU_SETSIZE] = {false};
    uint32_t count = 0;
    hwloc_obj_t node = NULL;
    while ((node = hwloc_get_next_obj_by_type(topology, HWLOC_OBJ_NUMANODE, node))) {
        bool used = false;
        for (uint32_t cpu = 0; cpu < CPU_SETSIZE; cpu++) {
            if (taken[cpu] || !hwloc_bitmap_isset(node->cpuset, cpu)) continue;
            taken[cpu] = used = true;
            domain_of_cpu[cpu] = (uint16_t)count;
        }
        count += used;
    }
    if (count) domain_count = count;
    real = hwloc_topology_is_thissystem(topology);
}

static void load(void) {
    hwloc_topology_t topology;
    if (hwloc_topology_init(&topology) != 0) return;
    (void)hwloc_topology_set_flags(topology, HWLOC_TOPOLOGY_FLAG_DONT_CHANGE_BINDING);
    if (hwloc_topology_load(topology) == 0) partition(topology);
    hwloc_topology_destroy(topology);
}

uint32_t rill_domain_count(void) {
    (void)pthread_once(&once, load);
    return domain_count;
}

uint32_t rill_domain_here(uint32_t worker, uint32_t team) {
    if (rill_domain_count() == 1) return 0;
    if (!real) return worker * domain_count / team;
    const int cpu = sched_getcpu();
    return cpu >= 0 && cpu < CPU_SETSIZE ? domain_of_cpu[cpu] : 0;
}

uint32_t rill_domain_near(uint32_t from, uint32_t k) {
    return (from + k) % rill_domain_count();
}
