/* The process that times the built-in workloads at one point. OpenMP reads its binding once, as a
 * process starts, so each point needs its own. */
#ifndef RILL_STUDY_SCALE_WORKER_H
#define RILL_STUDY_SCALE_WORKER_H

#include <stdbool.h>
#include <stdint.h>

enum { SCALE_REPORT_FD = 3 };

/* Each is one write to a pipe, and so arrives whole. */
typedef struct scale_report {
    _Alignas(64) uint64_t elements;
    uint64_t bytes;
    uint64_t bits;
    double seconds;
    double home_share;
    uint32_t workload;
    bool by_hand;
} scale_report;

/* `workloads` is a list, or null for all. Returns the exit status. */
int scale_work(const char *workloads, const char *placement, uint64_t n);

#endif
