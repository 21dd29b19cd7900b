/* The file source, and how one worker reads it. */
#ifndef RILL_IO_READER_H
#define RILL_IO_READER_H

#include "io/shelf.h"
#include "pipeline/source.h"

typedef struct rill_file_source {
    rill_source base;
    rill_demand demand;
    rill_part *parts; /* in order of `first` */
    size_t part_count;
    rill_shelf *shelf; /* once it is prepared, if any part is chunked */
} rill_file_source;

extern const rill_source_ops rill_file_source_ops;

void rill_parts_free(rill_part *parts, size_t n);

#endif
