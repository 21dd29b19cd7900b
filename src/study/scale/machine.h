/* What the job may use. */
#ifndef RILL_STUDY_SCALE_MACHINE_H
#define RILL_STUDY_SCALE_MACHINE_H

#include "study/scale/load.h"

#include <stdint.h>

/* Undoes OpenMP's pinning of this thread, so that children inherit all of the job's CPUs. Returns
 * their number, or 0 with errno set. */
uint32_t scale_claim_cpus(void);

/* The CPUs of all nodes in a Slurm allocation. Outside one, `here`. */
uint32_t scale_allocated_cpus(uint32_t here);

/* The batch system's name for the job, or an empty text. */
const char *scale_job_id(void);

/* On the CPUs that this process may use. */
scale_load scale_load_now(void);

/* The size of one last-level cache, or 0 if it is unknown. */
uint64_t scale_cache_bytes(void);

/* The least of the free memory, the limits of the cgroups and the limit on address space. */
uint64_t scale_memory_bytes(void);

#endif
