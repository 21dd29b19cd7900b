/* Dropping repeats. These are intermediate operations, under the rules of <rill/stream.h>.
 *
 * Numbers are equal as in natural order: all NaNs are equal, and -0.0 differs from 0.0. Records are
 * equal if their bytes are. Of equal elements the first is kept, with its position, at any thread
 * count. In an unordered stream it may be any of them.
 *
 * rill cannot see the padding in an array of records, or in those that a kernel emits. For records
 * that have any, use a RILL_KEY that returns its element: see rill_key. A kernel that returns its
 * elements needs none under gcc 11, clang 23 and later, where its macro clears their padding.
 *
 * Memory grows with the number of different values, and not with the input. More than 2^32 - 1
 * different values of over 8 bytes may be RILL_ERR_LIMIT. */
#ifndef RILL_DISTINCT_H
#define RILL_DISTINCT_H

#include <rill/stream.h>

RILL_BEGIN_DECLS

/* Drops each element that equals an earlier one. A stream known to be sorted needs no memory for
 * this, and one known to be distinct no work. */
RILL_API rill_stream *rill_distinct(rill_stream *s);

/* Drops each element whose key equals an earlier one's. Each key is made once. */
RILL_API rill_stream *rill_distinct_by_key(rill_stream *s, const rill_key *key, const void *ctx);

RILL_END_DECLS

#endif
