/* A concatenation owns the pipelines of its substreams. If all are indexed and have only stateless
 * stages, it is indexed too, by their sources' indexes one after another. Otherwise it pulls them
 * in turn, and counts its own output. */
#ifndef RILL_SOURCES_CONCAT_H
#define RILL_SOURCES_CONCAT_H

#include "exec/plan.h"

typedef struct rill_concat_substream {
    rill_pipeline *pipeline;
    struct rill_concat_substream *next;
    /* Once an indexed concatenation is prepared. */
    rill_plan plan;
    uint64_t start;
    uint64_t first_position;
} rill_concat_substream;

/* A list, so that a long run of concatenations joins in constant time at either end. */
typedef struct rill_concat_source {
    rill_source base;
    rill_concat_substream *first;
    rill_concat_substream *last;
    size_t count;
    /* Once an indexed concatenation is prepared. */
    rill_run *run; /* holds the substreams' plans */
    rill_concat_substream **table;
} rill_concat_source;

extern const rill_source_ops rill_concat_indexed_ops;
extern const rill_source_ops rill_concat_pulled_ops;

void rill_concat_destroy(rill_source *source);

/* How many positions a substream takes up, or 0 if only running it can tell. */
uint64_t rill_concat_substream_span(const rill_pipeline *substream);

#endif
