/* An OpenMP runtime ends the process if it cannot map a new thread's stack, as under `ulimit -v`.
 */
#ifndef RILL_EXEC_STACKS_H
#define RILL_EXEC_STACKS_H

#include <stdint.h>

/* The size of the region that the calling thread is about to open: `wanted`, or fewer if there is
 * no room for the stacks that its last one did not need. Only a larger team costs a system call. */
uint32_t rill_team_that_fits(uint32_t wanted);

#endif
