/* A spliterator's public characteristics are some of the flags, bit for bit. */
#ifndef RILL_PIPELINE_CHARACTERISTICS_H
#define RILL_PIPELINE_CHARACTERISTICS_H

#include "pipeline/flags.h"

#include <rill/spliterator.h>

#define RILL_SAME_BIT(name) ((int)RILL_SPLIT_##name == (int)RILL_FLAG_##name)
_Static_assert(RILL_SAME_BIT(ORDERED) && RILL_SAME_BIT(SIZED) && RILL_SAME_BIT(SUBSIZED) &&
                   RILL_SAME_BIT(SORTED) && RILL_SAME_BIT(DISTINCT),
               "characteristics are flags");

enum { RILL_FLAGS_PUBLIC = RILL_FLAG_ORDERED | RILL_FLAGS_SIZE | RILL_FLAGS_VALUES };

#endif
