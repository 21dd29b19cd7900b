/* Slices in NumPy's notation: what stands between the brackets of a[2, ..., 10:-10:2].
 *
 * Neither call allocates or touches a file, and both may run on any thread. After a failure, what
 * they have written has no meaning. */
#ifndef RILL_SLICE_H
#define RILL_SLICE_H

#include <rill/types.h>

RILL_BEGIN_DECLS

/* The most items in a slice, and the most axes that it applies to. */
#define RILL_SLICE_MAX_ITEMS 64

/* What is asked of one axis. Negative numbers count from its end. A start or stop that was left
 * out is INT64_MIN or INT64_MAX, whichever lies beyond that end of the axis. */
typedef struct rill_slice_item {
    int64_t start;
    int64_t stop;
    int64_t step; /* 0 for a single index, which is `start` and must lie within the axis */
} rill_slice_item;

/* What rill_slice_parse makes of the text. */
typedef struct rill_slice {
    uint32_t count;   /* of items, which do not include "..." */
    uint32_t leading; /* the items before "...", or all of them. The rest go to the last axes */
    rill_slice_item items[RILL_SLICE_MAX_ITEMS];
} rill_slice;

/* Parses integers, start:stop:step with any part left out, and at most one "...", separated by
 * commas. Spaces and enclosing brackets are optional. Numbers past 64 bits are clamped.
 * RILL_ERR_ARGUMENT, with a message that says where, for anything else, a step of 0 included. */
RILL_API rill_status rill_slice_parse(const char *text, rill_slice *out);

/* The indexes start + i * step of one axis, for each i below `count`. */
typedef struct rill_slice_range {
    uint64_t start; /* 0 if `count` is */
    int64_t step;   /* 1 if `count` is below 2 */
    uint64_t count;
} rill_slice_range;

/* Applies a slice to an array of `rank` axes, and writes a range for each of them. An axis with a
 * single index gets a count of 1. RILL_ERR_ARGUMENT for an index outside its axis, which the
 * message names, or more items than axes. RILL_ERR_LIMIT for an axis of 2^63 or more, or more than
 * RILL_SLICE_MAX_ITEMS axes. */
RILL_API rill_status rill_slice_resolve(const rill_slice *slice, const uint64_t *shape, size_t rank,
                                        rill_slice_range *out);

RILL_END_DECLS

#endif
