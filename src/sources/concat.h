/* A concatenation owns the pipelines of its parts. If all are indexed and have only stateless
 * stages, it is indexed too, by their sources' indexes one after another. Otherwise it pulls them
 * in turn, and counts its own output. */
#ifndef RILL_SOURCES_CONCAT_H
#define RILL_SOURCES_CONCAT_H

#include "exec/plan.h"

typedef struct rill_concat_part {
    rill_pipeline *pipeline;
    struct rill_concat_part *next;
    /* Once an indexed concatenation is prepared. */
    rill_plan plan;
    uint64_t start;
    uint64_t first_position;
} rill_concat_part;

/* The parts are a list, so that a long run of concatenations joins in constant time at either end.
 */
typedef struct rill_concat_source {
    rill_source base;
    rill_concat_part *first;
    rill_concat_part *last;
    size_t count;
    /* Once an indexed concatenation is prepared. */
    rill_run *run; /* holds the parts' plans */
    rill_concat_part **table;
} rill_concat_source;

extern const rill_source_ops rill_concat_indexed_ops;
extern const rill_source_ops rill_concat_pulled_ops;

void rill_concat_destroy(rill_source *source);

/* How many positions a part takes up, or 0 if only running it can tell. */
uint64_t rill_concat_part_span(const rill_pipeline *part);

#endif
