/* The driver: runs one segment into one collector. */
#ifndef RILL_EXEC_DRIVE_H
#define RILL_EXEC_DRIVE_H

#include "exec/run.h"
#include "pipeline/chain.h"
#include "pipeline/collector.h"

/* `c` is bound to the segment's output. Writes its result on success. */
rill_status rill_drive(rill_run *run, const rill_segment *segment, const rill_collector *c,
                       void *result);

/* The same for a collector that only counts, when the count is known. */
rill_status rill_drive_count(rill_run *run, uint64_t count, const rill_collector *c, void *result);

#endif
