/* A gatherer is a list of links, each of which adds one stage to a stream. Composing joins lists,
 * so no composition nests. */
#ifndef RILL_OPS_GATHERER_H
#define RILL_OPS_GATHERER_H

#include "pipeline/pipeline.h"

#include <rill/gather.h>

/* Adds the link's stage to a stream that has not failed, or marks the stream. The link is freed
 * afterwards, so the stage copies what it needs. */
typedef void rill_attach_fn(const rill_gatherer *link, rill_stream *s);

/* The first member of each link's own struct. */
struct rill_gatherer {
    rill_attach_fn *attach;
    rill_gatherer *next;
    rill_gatherer *last;  /* kept in the first link only */
    rill_failure failure; /* of a link that could not be made */
};

/* A gatherer of one link: a copy of the `size` bytes at `model`, then of `extra_size` at `extra`,
 * if any. Never null. */
rill_gatherer *rill_gatherer_new(const rill_gatherer *model, size_t size, const void *extra,
                                 size_t extra_size);

/* A gatherer that fails its stream with `status` and the calling thread's present message. */
rill_gatherer *rill_gatherer_failed(const char *name, rill_status status);

/* As rill_append_kernel, for a kernel that makes elements and has been adopted already. */
void *rill_append_adopted(rill_stream *s, const rill_stage_ops *ops, size_t size,
                          const rill_kernel *kernel);

#endif
