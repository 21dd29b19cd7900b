/* A relay turns a segment into a source that is pulled in encounter order, lazily and in bounded
 * memory. It hands on the batches of one chain, and copies nothing. But if the run has a team, the
 * segment need not run in order, and sharing pays (turns.h), it works ahead in waves: lanes take
 * consecutive ranges and fill their buffers in parallel, and are then emptied in turn. A lane whose
 * buffer fills is only paused, so even an endless flat_map does no harm. Each wave is at most as
 * long as all before it, which bounds the work done past a short circuit. */
#ifndef RILL_EXEC_RELAY_H
#define RILL_EXEC_RELAY_H

#include "exec/run.h"
#include "pipeline/chain.h"

/* It borrows the run and the segment's parts, and has one reader, on the run's calling thread. It
 * ends with the first lane in which a sink is done. Null if there is no memory. */
rill_source *rill_relay_source(rill_run *run, const rill_segment *segment, rill_demand demand);

#endif
