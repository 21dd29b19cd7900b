/* The file source, and how one worker reads it. */
#ifndef RILL_IO_READER_H
#define RILL_IO_READER_H

#include "io/shelf.h"
#include "pipeline/source.h"

typedef struct rill_file_source {
    rill_source base;
    rill_demand demand;
    rill_excerpt *excerpts; /* in order of `first` */
    size_t excerpt_count;
    rill_shelf *shelf; /* once it is prepared, if any excerpt is chunked */
} rill_file_source;

extern const rill_source_ops rill_file_source_ops;

void rill_excerpts_free(rill_excerpt *excerpts, size_t n);

#endif
