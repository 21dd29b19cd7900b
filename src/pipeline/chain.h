/* A chain is a segment at work for one worker: a reader, and a sink for each stage. */
#ifndef RILL_PIPELINE_CHAIN_H
#define RILL_PIPELINE_CHAIN_H

#include "pipeline/stage.h"

/* A source and the stages that run fused with it. It borrows them. */
typedef struct rill_segment {
    rill_source *source;
    rill_stage *const *stages;
    size_t stage_count;
    uint64_t first;    /* its index i is the source's first + i */
    uint64_t extent;   /* an upper bound, unless the source is indexed or sized */
    rill_flags flags;  /* of its output; RILL_FLAG_SUBSIZED needs an indexed source */
    uint64_t size;     /* of its output, if RILL_FLAG_SIZED */
    bool in_order;     /* one chain must run all of it */
    bool gradual;      /* something later may stop it, so batches start at one element and double */
    bool relayed;      /* its batches pass through another chain too, at a fixed cost for each */
    bool internal;     /* rill's own housekeeping, which progress and statistics leave out */
    rill_meter *meter; /* of reading the source; null unless it is profiled */
} rill_segment;

/* All of a source, with no stages. */
rill_segment rill_segment_of(rill_source *source);

static inline rill_type rill_segment_type(const rill_segment *segment) {
    return segment->stage_count ? segment->stages[segment->stage_count - 1]->output
                                : segment->source->type;
}

/* Takes what a sink pushes out of the end of the chain, which may be nothing. Sets *enough to want
 * no more. */
typedef rill_status rill_outlet_fn(void *context, const rill_batch *batch, bool *enough);

typedef struct rill_chain {
    rill_reader *reader;
    size_t most; /* the next read asks for no more than this, which then doubles */
    rill_outlet_fn *outlet;
    void *outlet_context;

    rill_sink **sinks;
    size_t sink_count;
    uint64_t first;
    uint64_t last;      /* the source's index at which the segment ends */
    rill_sink *pending; /* the last sink that has more to give */
    size_t ended;       /* sinks before this one need no call to `end` */
    size_t floor;       /* the output of sinks before this one is not wanted */
    uint32_t pushes;    /* under way, one inside another */
    bool stopped;       /* a sink is done */
    bool refused;       /* the outlet has had enough */
    bool push_failed;
    bool gradual;
    uint32_t prefetched; /* how many of the source's followed arrays */
    rill_gauge *gauge;   /* the reader's; null unless it is profiled */
} rill_chain;

/* For tests: if not 0, no batch holds more elements than this. */
extern size_t rill_batch_cap;

/* The chain must not move, and must be closed whether or not this succeeds. Its memory is the
 * worker's. The outlet may be null if there are no stages. */
rill_status rill_chain_open(rill_chain *chain, const rill_segment *segment, rill_worker *worker,
                            rill_outlet_fn *outlet, void *outlet_context);
void rill_chain_close(rill_chain *chain);

/* False if closing an open chain would do nothing. */
bool rill_chain_must_close(const rill_chain *chain);

/* Gives a chain a range of the segment's indexes to read, and drops what was left of the last. */
static inline void rill_chain_seek(rill_chain *chain, uint64_t begin, uint64_t end) {
    chain->reader->next = chain->first + begin;
    chain->reader->end = chain->first + end;
    chain->pending = NULL;
    chain->refused = chain->push_failed = false;
}

/* Ahead of a short circuit, keeps the next batch from being longer than the `done` indexes before
 * it. Ranges that cut batches short would let them grow faster than that. */
static inline void rill_chain_hold_back(rill_chain *chain, uint64_t done) {
    if (chain->gradual) chain->most = rill_least(chain->most, done + 1);
}

/* Whether no later range would be read. */
static inline bool rill_chain_over(const rill_chain *chain) {
    return chain->stopped || chain->reader->exhausted || chain->reader->next >= chain->last;
}

/* Whether the range has been read and all of its output given. */
static inline bool rill_chain_idle(const rill_chain *chain) {
    if (chain->pending) return false;
    if (rill_chain_over(chain)) return chain->ended == chain->sink_count;
    return chain->reader->next == chain->reader->end;
}

/* Moves one batch through a chain that is not idle. What comes out may be empty, stays valid until
 * the next step, and follows whatever the outlet got meanwhile. */
rill_status rill_chain_step(rill_chain *chain, rill_batch *batch);

#endif
