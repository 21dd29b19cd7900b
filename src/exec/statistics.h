/* Counts of who ran what, kept for the calling thread's last terminal. */
#ifndef RILL_EXEC_STATISTICS_H
#define RILL_EXEC_STATISTICS_H

#include <rill/statistics.h>

/* What a worker did, or what was done from a domain. */
typedef struct rill_counts {
    uint64_t leaves;
    uint64_t elements;
    uint64_t placed;
    uint64_t home;
} rill_counts;

/* It starts zeroed. */
typedef struct rill_tallies {
    uint64_t leaves_alone; /* done by the caller before or without a fork */
    uint64_t elements_alone;
    uint32_t workers; /* the largest team that was granted */
    uint32_t domains;
    uint64_t tasks;
    uint64_t tasks_started;
    bool one_thread_after_fork;
    rill_counts *counts; /* made at the first fork: one for each domain, then each worker */
} rill_tallies;

/* Makes room for a forked team. */
rill_status rill_tallies_open(rill_tallies *t, uint32_t team);

/* For one thread at a time. */
void rill_tallies_add(rill_tallies *t, uint32_t worker, uint32_t domain, rill_counts run);

/* As in rill_run_statistics. False if there was no fork, or no element's domain was known. */
bool rill_tallies_home_share(const rill_tallies *t, double *out);

/* Makes these the calling thread's last, and takes their memory. */
void rill_statistics_keep(rill_tallies *t);

#endif
