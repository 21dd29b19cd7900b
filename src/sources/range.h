/* What others may ask of a range. */
#ifndef RILL_SOURCES_RANGE_H
#define RILL_SOURCES_RANGE_H

#include "pipeline/source.h"

/* Whether the source is a range. If so, sets *from to its first element. */
bool rill_range_start(const rill_source *source, int64_t *from);

#endif
