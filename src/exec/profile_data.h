/* What the profiler gathers about one terminal. */
#ifndef RILL_EXEC_PROFILE_DATA_H
#define RILL_EXEC_PROFILE_DATA_H

#include "exec/run.h"

/* The substreams of one source that get rows of their own. */
enum { RILL_MOST_SUBSTREAMS = 16 };

typedef struct rill_profile rill_profile;
typedef struct rill_sheet rill_sheet;

/* Every meter is the first member of one of these. */
typedef struct rill_row {
    rill_meter meter;
    rill_profile *profile;
    rill_sheet *sheet; /* in a source's row only */
    /* In a barrier's row only. */
    bool running;
    uint64_t wall;
    uint64_t made;
    _Atomic int64_t held; /* bytes, since it began */
    _Atomic int64_t peak;
} rill_row;

/* The rows of one pipeline: the terminal's own, or a substream of a concatenation or a zip. */
struct rill_sheet {
    const rill_pipeline *pipeline;
    size_t planned; /* the stages whose fate was decided */
    rill_sheet *substreams[RILL_MOST_SUBSTREAMS];
    size_t substream_count;
    bool more_substreams; /* whose work is in the source's row */
    rill_row rows[];      /* the source, then each stage */
};

struct rill_profile {
    rill_row terminal; /* first, so that its meter leads here */
    rill_row handover; /* relays and feeds */
    rill_sheet *sheet;
    const char *name;
    uint64_t started;
    uint64_t wall;
    /* Processor time. */
    uint64_t caller_started;
    _Atomic uint64_t caller_in_forks;
    uint64_t serial;           /* the caller's outside forks */
    _Atomic uint64_t in_tasks; /* all workers' */
    _Atomic uint64_t path;     /* the critical paths of the forks */
    /* Of the longest job that had to keep to its leaves. */
    _Atomic uint64_t indexes;
    _Atomic uint64_t largest_leaf;
    bool ended; /* so the terminal's status and count are known */
    _Atomic uint32_t workers;
    /* Nanoseconds in tasks. Worker 0 also works outside them, so its own is left at 0. */
    _Atomic uint64_t busy[RILL_MAX_THREADS];
};

/* Writes the report to standard error, in one piece. */
void rill_profile_print(const rill_profile *profile, const rill_run *run);

/* Writes one line in its place. */
void rill_profile_print_lost(const char *name);

#endif
