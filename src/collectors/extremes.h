/* The least and greatest of a stream of numbers, and where they are. */
#ifndef RILL_COLLECTORS_EXTREMES_H
#define RILL_COLLECTORS_EXTREMES_H

#include "kernels/ahead.h"
#include "saved/codec.h"

#include <rill/types.h>

/* A NaN beats every number at both ends: its key is INT64_MIN as the least, and INT64_MAX as the
 * greatest. */
typedef struct rill_extreme {
    int64_t key;
    uint64_t position;
} rill_extreme;

/* Zeroed, it has seen nothing. */
typedef struct rill_extremes {
    bool any;
    rill_extreme least;
    rill_extreme greatest;
} rill_extremes;

/* Positions mean nothing unless `locate` is set in every call. */
void rill_extremes_add(rill_extremes *e, const rill_batch *batch, rill_kind kind, bool locate,
                       rill_ahead *ahead);

/* The same for doubles, and quicker, where only one end is ever wanted. The other stays zeroed. */
void rill_extremes_add_one_end(rill_extremes *e, const rill_batch *batch, bool greatest,
                               bool locate, rill_ahead *ahead);

/* Adds element i, with its position, to the extremes at first + ids[i] * stride. */
void rill_extremes_scatter(void *first, size_t stride, const uint32_t *ids, const rill_batch *batch,
                           rill_kind kind);

void rill_extremes_merge(rill_extremes *e, const rill_extremes *other);

/* The latter merges what the former saved. */
void rill_extremes_save(const rill_extremes *e, rill_encoder *out);
void rill_extremes_load(rill_extremes *e, rill_decoder *in);

/* Writes the extreme in its own type. */
void rill_extreme_store(rill_extreme extreme, rill_kind kind, void *out);

#endif
