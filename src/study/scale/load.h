/* How busy the job's CPUs were with work other than the study's. */
#ifndef RILL_STUDY_SCALE_LOAD_H
#define RILL_STUDY_SCALE_LOAD_H

#include <sched.h>
#include <stdbool.h>
#include <stdint.h>

/* Seconds since some start. */
typedef struct scale_load {
    double wall;
    double busy;   /* of the CPUs together */
    double own;    /* of this process and its descendants that have been waited for */
    uint32_t cpus; /* 0 if `busy` is unknown */
} scale_load;

/* Only `busy` and `cpus`, from a file in the form of /proc/stat. */
scale_load scale_read_load(const char *path, const cpu_set_t *set, size_t set_bytes);

/* The mean number of CPUs that were busy with anything else, or 0 if the counters' coarse ticks and
 * the system's upkeep may explain it. */
double scale_other_load(const scale_load *before, const scale_load *after);

/* Whether descendants did much of the work of that many threads. If not, a launcher's daemon may
 * have started the program, whose work then looks like another's. */
bool scale_work_was_own(const scale_load *before, const scale_load *after, uint32_t threads);

#endif
