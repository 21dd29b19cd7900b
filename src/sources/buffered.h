/* The reader of a source that makes its elements, and so needs room for one batch. */
#ifndef RILL_SOURCES_BUFFERED_H
#define RILL_SOURCES_BUFFERED_H

#include "pipeline/source.h"

typedef struct rill_buffered_reader {
    rill_reader base;
    void *buffer;
} rill_buffered_reader;

rill_status rill_buffered_open(rill_reader *reader);

/* Makes the first `count` elements of the buffer the batch, and returns the buffer to fill. */
static inline void *rill_buffered_yield(rill_reader *reader, size_t count, rill_batch *batch) {
    void *const buffer = ((rill_buffered_reader *)reader)->buffer;
    batch->data = buffer;
    batch->count = count;
    reader->next += count;
    return buffer;
}

#endif
