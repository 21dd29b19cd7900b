/* Reads the topology, and which of its CPUs the job may use. */
#include "numa/machine.h"
#include "numa/binding.h"
#include "numa/os.h"

#include "base/arith.h"

#include <omp.h>
#include <pthread.h>
#include <stdlib.h>

/* hwloc crashes if an allocation fails while it loads. Most of this is for its plugins. */
enum { ROOM_FOR_HWLOC = 64 << 20 };

static pthread_once_t once = PTHREAD_ONCE_INIT;
static rill_machine machine;

static bool add_place(hwloc_bitmap_t cpus, int place) {
    const int count = omp_get_place_num_procs(place);
    int *const ids = calloc((size_t)count + 1, sizeof *ids);
    bool ok = ids != NULL;
    if (ok) omp_get_place_proc_ids(place, ids);
    for (int i = 0; ok && i < count; i++) ok = hwloc_bitmap_set(cpus, (unsigned)ids[i]) == 0;
    free(ids);
    return ok;
}

/* The caller may be pinned, by OpenMP or by hand, so its own mask says too little. */
static bool read_granted(hwloc_topology_t topology, hwloc_bitmap_t cpus) {
    const bool bound = omp_get_proc_bind() != omp_proc_bind_false;
    if (bound) rill_meet_openmp();
    const int places = bound ? omp_get_num_places() : 0;
    if (places <= 0) return hwloc_get_cpubind(topology, cpus, HWLOC_CPUBIND_PROCESS) == 0;
    for (int place = 0; place < places; place++)
        if (!add_place(cpus, place)) return false;
    return true;
}

static bool find_usable(rill_machine *m) {
    const hwloc_const_cpuset_t allowed = hwloc_topology_get_allowed_cpuset(m->topology);
    m->usable = hwloc_bitmap_alloc();
    if (!m->usable) return false;
    const bool narrowed = m->origin == RILL_TOPOLOGY_DETECTED &&
                          read_granted(m->topology, m->usable) &&
                          hwloc_bitmap_intersects(m->usable, allowed);
    if (!narrowed) hwloc_bitmap_fill(m->usable);
    const hwloc_const_cpuset_t present = hwloc_topology_get_topology_cpuset(m->topology);
    if (hwloc_bitmap_and(m->usable, m->usable, allowed) != 0 ||
        hwloc_bitmap_and(m->usable, m->usable, present) != 0)
        return false;
    m->usable_cpus = (uint32_t)hwloc_bitmap_weight(m->usable);
    m->machine_cpus = (uint32_t)hwloc_bitmap_weight(present);
    m->cpu_limit = (uint32_t)(hwloc_bitmap_last(present) + 1);
    return m->usable_cpus > 0;
}

static bool read_topology(rill_machine *m) {
    if (!rill_os_has_room(ROOM_FOR_HWLOC) || hwloc_topology_init(&m->topology) != 0) {
        m->topology = NULL;
        return false;
    }
    /* A cgroup disallows nodes without memory, whose distances say where their CPUs belong. */
    const unsigned long flags =
        HWLOC_TOPOLOGY_FLAG_DONT_CHANGE_BINDING | HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED;
    return hwloc_topology_set_flags(m->topology, flags) == 0 &&
           hwloc_topology_load(m->topology) == 0;
}

/* hwloc has locks of its own, which a fork would leave held in the child. Ours makes the fork wait.
 * It is not held over calls to OpenMP, whose fork handler may have taken its locks first. */
static bool read_machine(rill_machine *m) {
    rill_numa_lock();
    const bool loaded = read_topology(m);
    rill_numa_unlock();
    if (!loaded) return false;
    if (!hwloc_topology_is_thissystem(m->topology)) m->origin = RILL_TOPOLOGY_DESCRIBED;
    return find_usable(m) && rill_partition(m);
}

static void discard(rill_machine *m) {
    for (uint32_t d = 0; d < m->domain_count; d++) {
        hwloc_bitmap_free(m->domains[d].cpus);
        free(m->domains[d].cpu_list);
    }
    free(m->memories);
    free(m->distances);
    free(m->domains);
    free(m->nearest);
    free(m->domain_of_cpu);
    hwloc_bitmap_free(m->usable);
    hwloc_bitmap_free(m->domain_nodes);
    rill_numa_lock();
    if (m->topology) hwloc_topology_destroy(m->topology);
    rill_numa_unlock();
}

/* Running out of memory here fails no call and sets no message, so this folder's tables come from
 * calloc, as hwloc's own do. */
static void load(void) {
    /* The child of a fork starts over if a thread of its parent was in here. */
    machine = (rill_machine){0};
    if (read_machine(&machine)) return;
    discard(&machine);
    const uint32_t cpus = (uint32_t)rill_most((uint64_t)omp_get_num_procs(), 1);
    machine = (rill_machine){.origin = RILL_TOPOLOGY_UNREADABLE,
                             .domain_count = 1,
                             .machine_cpus = cpus,
                             .usable_cpus = cpus};
}

const rill_machine *rill_the_machine(void) {
    (void)pthread_once(&once, load);
    return &machine;
}

int32_t rill_domain_of_node(int node) {
    const rill_machine *const m = rill_the_machine();
    for (uint32_t i = 0; node >= 0 && i < m->memory_count; i++)
        if (m->memories[i].node->os_index == (unsigned)node) return m->memories[i].domain;
    return RILL_NO_DOMAIN;
}
