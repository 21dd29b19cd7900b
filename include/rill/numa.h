/* Where memory lives. A domain is the CPUs that this job may use and that share their nearest
 * memory. Domains are numbered from 0, in the order of their first CPUs.
 *
 * Every call here is safe from any thread, and none changes a thread's binding. The first that
 * needs the topology reads it, which takes milliseconds, and it is never read again. */
#ifndef RILL_NUMA_H
#define RILL_NUMA_H

#include <rill/status.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

RILL_BEGIN_DECLS

/* Stands for a domain where there is none, or it is unknown. */
#define RILL_NO_DOMAIN (-1)

/* How an array's pages are shared among the domains. */
typedef enum rill_placement {
    /* One part a domain, in their order and in proportion to their CPUs, cut at multiples of 2 MiB.
     * This is the one for arrays that parallel streams read. */
    RILL_PLACE_BLOCKED = 0,
    RILL_PLACE_INTERLEAVED = 1, /* pages dealt to the domains in turn, for random access */
    RILL_PLACE_LOCAL = 2        /* all in the domain where the calling thread is now */
} rill_placement;

/* A zeroed, page-aligned array of `count` items of `size` bytes, to be released with rill_free.
 * Its pages land as asked whichever thread touches them first, or on another node if theirs is
 * full. Where placement is not applied (see rill_topology) it is ordinary memory. Returns null,
 * with the message set, if there is no memory or no such placement. */
RILL_API void *rill_alloc(size_t count, size_t size, rill_placement placement);

/* Returns an array from rill_alloc to the system. Null is allowed. Any other pointer is left alone,
 * with RILL_ERR_ARGUMENT. */
RILL_API rill_status rill_free(void *array);

/* Moves the whole pages of any array into place, keeping its address and contents. Other threads
 * may use it meanwhile. The kernel leaves pages that are pinned or shared with another process, and
 * a refusal to move any is no failure: rill_locate_pages tells the outcome. RILL_ERR_ARGUMENT if
 * part of the array is not mapped. */
RILL_API rill_status rill_place(void *array, size_t count, size_t size, rill_placement placement);

/* Asks the kernel about every page of an array, and sets bytes[d] to how much of it is in domain d,
 * for d below `capacity`. What is missing from the total is untouched, swapped out, on a node of no
 * domain, or hidden by the kernel. On a described topology it reports what rill_alloc intended.
 * RILL_ERR_ARGUMENT if `capacity` is less than the number of domains. */
RILL_API rill_status rill_locate_pages(const void *array, size_t count, size_t size,
                                       uint64_t *bytes, size_t capacity);

/* rill pools the working memory of finished pipelines for later ones. This returns all of it to the
 * system, and tells how many bytes that was. Running pipelines are not disturbed. */
RILL_API size_t rill_trim(void);

/* Sets the most bytes that the pool may hold, and trims it to that. The default is the environment
 * variable RILL_POOL_MIB, or else the lesser of 512 MiB and 1/16 of the machine's memory. */
RILL_API void rill_set_pool_limit(size_t bytes);

/* How rill came to know the machine. */
typedef enum rill_topology_origin {
    RILL_TOPOLOGY_DETECTED = 0,  /* hwloc read it */
    RILL_TOPOLOGY_DESCRIBED = 1, /* by HWLOC_SYNTHETIC or HWLOC_XMLFILE, and not this machine */
    RILL_TOPOLOGY_UNREADABLE = 2 /* there is one domain, with no node */
} rill_topology_origin;

/* The machine as this job sees it, and the `origin` of that view. */
typedef struct rill_topology {
    rill_topology_origin origin;
    uint32_t domains;       /* at least 1 */
    uint32_t memories;      /* NUMA nodes, those of no domain included */
    uint32_t machine_cpus;  /* hardware threads, usable or not */
    uint32_t usable_cpus;   /* within the cgroup, and the affinity mask or OpenMP's places */
    uint32_t threads;       /* the team that a parallel stream would ask for here */
    const char *binding;    /* OpenMP's: "false", "true", "primary", "close" or "spread"; static */
    bool cancellation;      /* whether OpenMP's is on */
    bool placement_applied; /* the topology was detected, and the kernel has refused no binding */
    bool pool_variable_bad; /* RILL_POOL_MIB is not a whole number, and was passed over */
    uint64_t pool_bytes;    /* held now */
    uint64_t pool_limit;    /* see rill_set_pool_limit */
    uint64_t reserved[8];
} rill_topology;

/* One domain, as rill_get_domain reports it. */
typedef struct rill_domain_info {
    uint32_t cpus;        /* at least 1 */
    int32_t node;         /* the system's number for the node of its memory, or -1 */
    const char *cpu_list; /* the system's numbers, such as "0-3,8"; static */
    uint64_t reserved[4];
} rill_domain_info;

/* A NUMA node. */
typedef struct rill_memory_info {
    int32_t node;     /* the system's number */
    int32_t domain;   /* where its pages count as local, or RILL_NO_DOMAIN */
    uint64_t bytes;   /* its capacity */
    const char *kind; /* hwloc's word, such as "HBM", or "" for ordinary memory; static */
    bool usable;      /* it has memory, and the cgroup allows it */
    uint64_t reserved[4];
} rill_memory_info;

/* Each fails only with RILL_ERR_ARGUMENT, for a null `out` or an index past the count. */
RILL_API rill_status rill_get_topology(rill_topology *out);
RILL_API rill_status rill_get_domain(uint32_t index, rill_domain_info *out);
RILL_API rill_status rill_get_memory(uint32_t index, rill_memory_info *out);

/* The domain of the CPU with this system number, or RILL_NO_DOMAIN if it is not usable. */
RILL_API int32_t rill_domain_of_cpu(uint32_t cpu);

/* The firmware's relative latency between two domains, in which local is usually 10. It is 0 if
 * that is unknown or there is no such domain. */
RILL_API uint32_t rill_domain_distance(uint32_t from, uint32_t to);

RILL_END_DECLS

#endif
