/* Who did the work of the calling thread's last terminal, and where. A terminal that was refused
 * before it ran does not count. Under rill_team a thread sees its own block; where the stream has
 * no blocks, thread 0 sees the whole run and the others none. */
#ifndef RILL_STATISTICS_H
#define RILL_STATISTICS_H

#include <rill/types.h>

RILL_BEGIN_DECLS

/* Elements are counted as their source is read, before any filter. After a barrier they are read,
 * and counted, again. */
typedef struct rill_tally {
    uint64_t leaves; /* the pieces of the source that were run */
    uint64_t elements;
    uint64_t placed; /* the elements whose domain was known */
    uint64_t home;   /* those of them that were read from that domain */
    uint64_t reserved[4];
} rill_tally;

/* A whole run: the `total` of its workers, on a machine of so many `domains`. */
typedef struct rill_run_statistics {
    rill_tally total;
    double home_share; /* home / placed, or NaN if nothing was placed. 1 with one domain */
    uint32_t workers;  /* OpenMP's team, or fewer for very little work; 1 if the run did not fork */
    uint32_t domains;
    uint64_t tasks;           /* over all forks; in a brief one, the region's own */
    uint64_t cancelled_tasks; /* those of them that never started */
    /* False if the topology could not be read or is only a description, or if the kernel refuses
     * to bind memory. Results are right all the same. */
    bool placement_applied;
    union {
        uint64_t reserved[8];
        /* The stream was parallel, but had one thread because this process, or an ancestor, was
         * forked from one that had other threads, or may have had. */
        bool one_thread_after_fork;
    };
} rill_run_statistics;

/* Each gives RILL_ERR_EMPTY if the thread has run no terminal, and RILL_ERR_ARGUMENT for a worker
 * or domain past those that rill_last_run reports. Worker 0 is the calling thread. */
RILL_API rill_status rill_last_run(rill_run_statistics *out);
RILL_API rill_status rill_last_run_worker(uint32_t worker, rill_tally *out);
RILL_API rill_status rill_last_run_domain(uint32_t domain, rill_tally *out);

RILL_END_DECLS

#endif
