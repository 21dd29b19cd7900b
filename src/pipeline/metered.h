/* A stage's and a source's operations, each call of them timed by a gauge. */
#ifndef RILL_PIPELINE_METERED_H
#define RILL_PIPELINE_METERED_H

#include "pipeline/stage.h"

/* Stands in for the ops of any stage that has a meter, and calls them. */
extern const rill_stage_ops rill_metered_ops;

/* The same for a reader. */
rill_status rill_metered_open(rill_gauge *gauge, rill_reader *reader);
void rill_metered_close(rill_gauge *gauge, rill_reader *reader);
rill_status rill_metered_advance(rill_gauge *gauge, rill_reader *reader, size_t most,
                                 rill_batch *batch);

#endif
