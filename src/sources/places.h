/* What a zip or a concatenation can tell, before anything runs, of the positions of its inputs. */
#ifndef RILL_SOURCES_PLACES_H
#define RILL_SOURCES_PLACES_H

#include "pipeline/pipeline.h"

/* Whether its positions may pass over some of 0, 1, 2 and so on, before the last. */
bool rill_leaves_gaps(const rill_pipeline *p);

/* Whether its positions are those of a source that `misplaces`. */
bool rill_misplaces(const rill_pipeline *p);

#endif
