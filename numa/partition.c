/* Divides the usable CPUs into domains, by the nearest memory that the job may use. */
#include "numa/machine.h"

#include <stdlib.h>
#include <string.h>

#define NONE UINT32_MAX

static void list_memories(rill_machine *m) {
    const hwloc_const_nodeset_t allowed = hwloc_topology_get_allowed_nodeset(m->topology);
    bool any = false;
    for (uint32_t i = 0; i < m->memory_count; i++) {
        hwloc_obj_t node = hwloc_get_obj_by_type(m->topology, HWLOC_OBJ_NUMANODE, i);
        const bool usable =
            node->attr->numanode.local_memory > 0 && hwloc_bitmap_isset(allowed, node->os_index);
        m->memories[i] = (rill_memory){.node = node, .domain = RILL_NO_DOMAIN, .usable = usable};
        any |= usable;
    }
    /* The program is running, so the sizes are merely unknown. */
    for (uint32_t i = 0; !any && i < m->memory_count; i++) m->memories[i].usable = true;
}

static void read_distances(rill_machine *m) {
    struct hwloc_distances_s *table;
    unsigned count = 1;
    if (hwloc_distances_get_by_type(m->topology, HWLOC_OBJ_NUMANODE, &count, &table,
                                    HWLOC_DISTANCES_KIND_MEANS_LATENCY, 0) != 0 ||
        count == 0)
        return;
    for (size_t i = 0; i < table->nbobjs; i++) {
        uint32_t *const row =
            &m->distances[(size_t)table->objs[i]->logical_index * m->memory_count];
        for (size_t j = 0; j < table->nbobjs; j++)
            row[table->objs[j]->logical_index] = (uint32_t)table->values[i * table->nbobjs + j];
    }
    hwloc_distances_release(m->topology, table);
}

/* The CPUs of the smallest part of the machine that holds both objects. */
static uint64_t span(hwloc_obj_t a, hwloc_obj_t b) {
    while (a->parent &&
           (hwloc_bitmap_iszero(b->cpuset) || !hwloc_bitmap_isincluded(b->cpuset, a->cpuset)))
        a = a->parent;
    return (uint64_t)hwloc_bitmap_weight(a->cpuset);
}

/* Orders memories by the firmware's distance, and then by the shape of the machine. */
static uint64_t remoteness(const rill_machine *m, uint32_t from, uint32_t to) {
    if (from == to) return 0;
    const uint32_t distance = m->distances[(size_t)from * m->memory_count + to];
    return (uint64_t)(distance ? distance : NONE) << 32 |
           span(m->memories[from].node, m->memories[to].node);
}

/* HBM is scarce and the other kinds are slow, so they serve only CPUs that have nothing else. */
static bool special(hwloc_obj_t node) {
    return node->subtype && strcmp(node->subtype, "DRAM") != 0;
}

/* The CPU's own node, usable or not. If it has none, a neighbour's. */
static uint32_t own_memory(const rill_machine *m, hwloc_obj_t cpu) {
    uint32_t best = 0;
    uint64_t least = UINT64_MAX;
    for (uint32_t i = 0; i < m->memory_count; i++) {
        hwloc_obj_t node = m->memories[i].node;
        const bool foreign = !hwloc_bitmap_isset(node->cpuset, cpu->os_index);
        const uint64_t cost = (uint64_t)foreign << 63 | (uint64_t)special(node) << 62 |
                              span(cpu, node) << 32 | node->os_index;
        if (cost >= least) continue;
        least = cost;
        best = i;
    }
    return best;
}

static uint32_t nearest_usable(const rill_machine *m, uint32_t from) {
    uint32_t best = NONE;
    for (uint32_t i = 0; i < m->memory_count; i++)
        if (m->memories[i].usable &&
            (best == NONE || remoteness(m, from, i) < remoteness(m, from, best)))
            best = i;
    return best;
}

static bool enrol(rill_machine *m, hwloc_obj_t cpu) {
    const uint32_t index = nearest_usable(m, own_memory(m, cpu));
    rill_memory *const memory = &m->memories[index];
    if (memory->domain == RILL_NO_DOMAIN) {
        memory->domain = (int32_t)m->domain_count++;
        m->domains[memory->domain] = (rill_domain){.memory = index, .cpus = hwloc_bitmap_alloc()};
    }
    rill_domain *const domain = &m->domains[memory->domain];
    domain->cpu_count++;
    m->domain_of_cpu[cpu->os_index] = (uint32_t)memory->domain;
    return domain->cpus && hwloc_bitmap_set(domain->cpus, cpu->os_index) == 0 &&
           hwloc_bitmap_set(m->domain_nodes, memory->node->os_index) == 0;
}

/* Sorts the domains by remoteness. Ties go round from `first`, which spreads thieves out. */
static void rank_domains(const rill_machine *m, uint32_t memory, uint32_t first, uint32_t *row) {
    for (uint32_t k = 0; k < m->domain_count; k++) {
        const uint32_t d = (first + k) % m->domain_count;
        const uint64_t cost = remoteness(m, memory, m->domains[d].memory);
        uint32_t at = k;
        for (; at > 0 && remoteness(m, memory, m->domains[row[at - 1]].memory) > cost; at--)
            row[at] = row[at - 1];
        row[at] = d;
    }
}

static uint32_t nearest_domain(const rill_machine *m, uint32_t memory) {
    uint32_t best = 0;
    for (uint32_t d = 1; d < m->domain_count; d++)
        if (remoteness(m, memory, m->domains[d].memory) <
            remoteness(m, memory, m->domains[best].memory))
            best = d;
    return best;
}

/* A further node, such as HBM, is local to a domain if its CPUs are in that one alone. */
static int32_t sole_neighbour(const rill_machine *m, hwloc_obj_t node) {
    int32_t found = RILL_NO_DOMAIN;
    for (uint32_t d = 0; d < m->domain_count; d++) {
        if (!hwloc_bitmap_intersects(node->cpuset, m->domains[d].cpus)) continue;
        if (found != RILL_NO_DOMAIN) return RILL_NO_DOMAIN;
        found = (int32_t)d;
    }
    return found;
}

static bool relate(rill_machine *m) {
    for (uint32_t d = 0; d < m->domain_count; d++) {
        rill_domain *const domain = &m->domains[d];
        if (hwloc_bitmap_list_asprintf(&domain->cpu_list, domain->cpus) < 0) return false;
        rank_domains(m, domain->memory, d, &m->nearest[(size_t)d * m->domain_count]);
    }
    for (uint32_t i = 0; i < m->memory_count; i++)
        if (m->memories[i].usable && m->memories[i].domain == RILL_NO_DOMAIN)
            m->memories[i].domain = sole_neighbour(m, m->memories[i].node);
    /* A thread can be moved outside the mask later. */
    for (hwloc_obj_t cpu = hwloc_get_obj_by_type(m->topology, HWLOC_OBJ_PU, 0); cpu;
         cpu = cpu->next_cousin)
        if (!hwloc_bitmap_isset(m->usable, cpu->os_index))
            m->domain_of_cpu[cpu->os_index] = nearest_domain(m, own_memory(m, cpu));
    return true;
}

bool rill_partition(rill_machine *m) {
    const int nodes = hwloc_get_nbobjs_by_type(m->topology, HWLOC_OBJ_NUMANODE);
    if (nodes <= 0) return false;
    const size_t n = (size_t)nodes;
    m->memory_count = (uint32_t)nodes;
    m->memories = calloc(n, sizeof *m->memories);
    m->distances = calloc(n * n, sizeof *m->distances);
    m->domains = calloc(n, sizeof *m->domains);
    m->nearest = calloc(n * n, sizeof *m->nearest);
    m->domain_of_cpu = calloc(m->cpu_limit, sizeof *m->domain_of_cpu);
    m->domain_nodes = hwloc_bitmap_alloc();
    if (!m->memories || !m->distances || !m->domains || !m->nearest || !m->domain_of_cpu ||
        !m->domain_nodes)
        return false;
    list_memories(m);
    read_distances(m);
    for (int i = hwloc_bitmap_first(m->usable); i >= 0; i = hwloc_bitmap_next(m->usable, i)) {
        hwloc_obj_t cpu = hwloc_get_pu_obj_by_os_index(m->topology, (unsigned)i);
        if (!cpu || !enrol(m, cpu)) return false;
    }
    return m->domain_count > 0 && relate(m);
}
