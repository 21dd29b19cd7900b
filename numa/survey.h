/* Finds where an array's domain changes, from few samples. */
#ifndef RILL_NUMA_SURVEY_H
#define RILL_NUMA_SURVEY_H

#include "numa/layout.h"

/* As rill_policy_locate. */
typedef void rill_locator(const uintptr_t *addresses, size_t count, int32_t *domains);

/* Adds the array's stretches, in bytes, to an empty layout. Stripes are found to the page if they
 * are at least 2 MiB wide and 1/2048 of the array. Finer ones are in no domain. */
rill_status rill_survey(rill_locator *locate, rill_layout *out, uintptr_t address, uint64_t bytes);

#endif
