/* The topology as the files of this folder share it. It is built once and never changes. */
#ifndef RILL_NUMA_MACHINE_H
#define RILL_NUMA_MACHINE_H

#include <rill/numa.h>

#include <hwloc.h>

typedef struct rill_memory {
    hwloc_obj_t node;
    int32_t domain; /* where its pages count as local, or RILL_NO_DOMAIN */
    bool usable;
} rill_memory;

typedef struct rill_domain {
    uint32_t memory; /* an index into the machine's */
    uint32_t cpu_count;
    hwloc_bitmap_t cpus;
    char *cpu_list;
} rill_domain;

/* If the origin is RILL_TOPOLOGY_UNREADABLE, there is one domain and every pointer is null. */
typedef struct rill_machine {
    rill_topology_origin origin;
    hwloc_topology_t topology;
    hwloc_bitmap_t usable;
    hwloc_nodeset_t domain_nodes;
    uint32_t machine_cpus, usable_cpus;
    uint32_t memory_count, domain_count, cpu_limit;
    rill_memory *memories;   /* by hwloc's logical index */
    uint32_t *distances;     /* between memories, by rows; 0 if unknown */
    rill_domain *domains;    /* in the order of their first CPUs */
    uint32_t *nearest;       /* a row for each domain: all of them, from itself outwards */
    uint32_t *domain_of_cpu; /* below cpu_limit; for a CPU that is not usable, the nearest */
} rill_machine;

/* Loads it on the first call. */
const rill_machine *rill_the_machine(void);

/* Given the topology and the usable CPUs, fills in the rest. False if memory ran out. */
bool rill_partition(rill_machine *m);

/* Where pages on the node with this system number count as local, or RILL_NO_DOMAIN. */
int32_t rill_domain_of_node(int node);

#endif
