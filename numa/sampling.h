/* The layout of an array in memory, from a survey or from the memory of one. */
#ifndef RILL_NUMA_SAMPLING_H
#define RILL_NUMA_SAMPLING_H

#include "numa/survey.h"

/* Sets *out, which need not be initialised, to cover [0, count) for items `stride` bytes apart.
 * With one domain all is in domain 0, and otherwise an array under 2 MiB is in none; neither is
 * sampled. The memory is never read. On failure *out is empty. */
rill_status rill_layout_sample(rill_layout *out, uintptr_t address, size_t stride, uint64_t count);

/* The heart of rill_layout_sample, for an empty *out and any locator: a survey, or the memory of
 * one, at `time` nanoseconds. The caller frees *out, after a failure too. */
rill_status rill_layout_through(rill_locator *locate, rill_layout *out, uintptr_t address,
                                size_t stride, uint64_t count, uint64_t time);

/* Drops the remembered samples, because pages have moved or gone. */
void rill_layout_forget(void);

#endif
