/* The driver: runs one segment into one collector. */
#ifndef RILL_EXEC_DRIVE_H
#define RILL_EXEC_DRIVE_H

#include "exec/join.h"
#include "exec/run.h"
#include "pipeline/chain.h"
#include "pipeline/collector.h"

/* `c` is bound to the segment's output. Writes its result on success. */
rill_status rill_drive(rill_run *run, const rill_segment *segment, const rill_collector *c,
                       void *result);

/* Runs one of an indexed segment's blocks (see rill_block_start) on a run of one worker, and leaves
 * its states in `join`, whose collector it uses. The second takes the states of all the blocks. */
rill_status rill_drive_block(rill_run *run, const rill_segment *segment, uint32_t blocks,
                             uint32_t block, rill_join *join);
rill_status rill_drive_finish(rill_join *join, void *result);

/* As rill_drive for a collector that only counts, when the count is known. */
rill_status rill_drive_count(rill_run *run, uint64_t count, const rill_collector *c, void *result);

#endif
