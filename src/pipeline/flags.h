/* What is known about a stream at some stage. Each stage sets, clears or keeps each flag. */
#ifndef RILL_PIPELINE_FLAGS_H
#define RILL_PIPELINE_FLAGS_H

#include <stdint.h>

typedef uint32_t rill_flags;

enum {
    RILL_FLAG_ORDERED = 1 << 0,       /* the order of the elements matters */
    RILL_FLAG_SIZED = 1 << 1,         /* their number is known */
    RILL_FLAG_SUBSIZED = 1 << 2,      /* each index yields one element, so every split is sized */
    RILL_FLAG_SORTED = 1 << 3,        /* they are in natural order */
    RILL_FLAG_DISTINCT = 1 << 4,      /* no two are equal */
    RILL_FLAG_SHORT_CIRCUIT = 1 << 5, /* a stage may stop before its input ends */
    RILL_FLAG_INDEXED = 1 << 6,       /* the source can be read at any index, by many readers */
    RILL_FLAG_ENDLESS = 1 << 7,       /* it is known never to end */
    RILL_FLAG_COARSE = 1 << 8,        /* each index of the source is a large piece of work */

    RILL_FLAGS_SIZE = RILL_FLAG_SIZED | RILL_FLAG_SUBSIZED,
    RILL_FLAGS_VALUES = RILL_FLAG_SORTED | RILL_FLAG_DISTINCT,
    RILL_FLAGS_ARRAY = RILL_FLAG_ORDERED | RILL_FLAGS_SIZE | RILL_FLAG_INDEXED
};

#endif
