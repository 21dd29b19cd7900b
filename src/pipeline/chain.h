/* A chain is a segment at work for one worker: a reader, and a sink for each stage. */
#ifndef RILL_PIPELINE_CHAIN_H
#define RILL_PIPELINE_CHAIN_H

#include "pipeline/stage.h"

/* A source and the stages that run fused with it. It borrows them. */
typedef struct rill_segment {
    rill_source *source;
    rill_stage *const *stages;
    size_t stage_count;
    uint64_t first; /* its index i is the source's first + i */
    uint64_t extent;
    rill_flags flags; /* of its output */
    uint64_t size;    /* of its output, if RILL_FLAG_SIZED */
    bool internal;    /* rill's own housekeeping, which progress and statistics leave out */
} rill_segment;

/* All of a source, with no stages. */
static inline rill_segment rill_segment_of(rill_source *source) {
    return (rill_segment){
        .source = source, .extent = source->extent, .flags = source->flags, .size = source->extent};
}

static inline rill_type rill_segment_type(const rill_segment *segment) {
    return segment->stage_count ? segment->stages[segment->stage_count - 1]->output
                                : segment->source->type;
}

typedef struct rill_chain {
    rill_reader *reader;
    rill_sink **sinks;
    size_t sink_count;
    uint64_t first;
} rill_chain;

/* For tests: if not 0, no batch holds more elements than this. */
extern size_t rill_batch_cap;

/* The chain must be closed, whether or not this succeeds. Its memory is the worker's. */
rill_status rill_chain_open(rill_chain *chain, const rill_segment *segment, rill_worker *worker);
void rill_chain_close(rill_chain *chain);

/* Gives an idle chain a range of the segment's indexes to read. */
static inline void rill_chain_seek(rill_chain *chain, uint64_t begin, uint64_t end) {
    chain->reader->next = chain->first + begin;
    chain->reader->end = chain->first + end;
}

/* Whether the range has been read and all of its output given. */
static inline bool rill_chain_idle(const rill_chain *chain) {
    return chain->reader->next == chain->reader->end;
}

/* Moves one batch through a chain that is not idle. What comes out may be empty, and stays valid
 * until the next step. */
rill_status rill_chain_step(rill_chain *chain, rill_batch *batch);

#endif
