/* Reading a segment's source in the order of a tiling. */
#ifndef RILL_EXEC_TILED_H
#define RILL_EXEC_TILED_H

#include "exec/drive.h"

/* Whether each run of a segment's indexes gives positions that rise, and lie past those of the runs
 * before it. */
bool rill_positions_rise(const rill_segment *segment);

/* Whether rill_drive_tiled can keep to the tiling. */
bool rill_can_tile(const rill_segment *segment, const rill_tiling *tiling);

/* As rill_drive, in the order of the collector's tiling if it has one and the segment allows. */
rill_status rill_drive_tiled(rill_run *run, const rill_segment *segment, const rill_collector *c,
                             void *result);

#endif
