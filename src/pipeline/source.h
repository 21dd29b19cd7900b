/* The contract of a source.
 *
 * A source is a space of indexes, shared by all workers and constant during a run. Its spliterators
 * are ranges of those indexes: the driver splits them, and each worker reads its ranges through a
 * reader of its own. */
#ifndef RILL_PIPELINE_SOURCE_H
#define RILL_PIPELINE_SOURCE_H

#include "numa/layout.h"
#include "pipeline/flags.h"
#include "pipeline/worker.h"

#include <rill/stream.h>

/* The most indexes that a source may have. */
#define RILL_MAX_EXTENT ((uint64_t)INT64_MAX)

typedef struct rill_source rill_source;

typedef struct rill_settings {
    bool parallel;
    bool as_sequential; /* even so, it must have the bits of the sequential stream */
    uint32_t threads;   /* 0 leaves the choice to OpenMP */
    uint64_t grain;     /* 0 for leaves that grow with their index */
    rill_progress_fn *progress;
    void *progress_context;
} rill_settings;

/* What the rest of the pipeline asks of a source or a stage. */
typedef struct rill_demand {
    bool positions;      /* batches must carry true positions */
    bool places;         /* which are taken as places in the caller's array */
    bool any_order;      /* every index will be read and order cannot matter: read as is cheapest */
    bool any_cut;        /* no result depends on which index an element has */
    bool short_circuit;  /* it may stop early, so little should be made ahead */
    bool limited;        /* a stateful stage in it may stop taking input */
    bool may_be_endless; /* it does not need an end */
    bool columns;        /* batches may be in these three forms; see rill_form */
    bool masks;
    bool rows;
    bool first_sides;     /* a zip of masked integers gives each pair its first side's position */
    _Atomic bool *masked; /* if not null, set once a file's masked integer has been dropped */
    const rill_settings *settings; /* of the run */
} rill_demand;

typedef struct rill_reader {
    const rill_source *source;
    rill_worker *worker;
    size_t capacity; /* no call asks for more elements */
    /* The indexes left to read. Between ranges the driver sets both, to any range of an indexed
     * source, and to the next range of any other. */
    uint64_t next;
    uint64_t end;
    bool exhausted; /* set when a source that is not indexed has no more elements */
} rill_reader;

/* The addresses from `begin` up to `end`. */
typedef struct rill_bytes {
    uintptr_t begin;
    uintptr_t end;
} rill_bytes;

static inline bool rill_bytes_overlap(rill_bytes a, uintptr_t begin, uint64_t size) {
    return size && begin < a.end && (begin >= a.begin || a.begin - begin < size);
}

typedef struct rill_source_ops {
    const char *name;
    size_t reader_size; /* of a struct that starts with a rill_reader; the rest arrives zeroed */
    bool whole_leaves;  /* workers must not share a leaf, whatever the collector allows */
    /* Optional. Called once, before any reader opens. */
    rill_status (*prepare)(rill_source *source, rill_demand demand);
    /* Optional. Takes the reader's buffers from its worker's arena. */
    rill_status (*open)(rill_reader *reader);
    /* Yields at most `most` elements, where 1 <= most <= end - next, and moves `next` past them:
     * by their number, unless the source is indexed and not RILL_FLAG_SUBSIZED. It may yield none.
     * The batch arrives zeroed but for its position, which is `next`. It stays valid until the
     * next call. */
    rill_status (*advance)(rill_reader *reader, size_t most, rill_batch *batch);
    /* Optional. Called for every reader, also one whose `open` failed. */
    void (*close)(rill_reader *reader);
    /* Optional. Says where each index's data lives, in place of sampling `followed`. */
    rill_status (*layout)(const rill_source *source, rill_layout *out);
    /* Optional, for one whose positions rise. How many of its indexes have one below this. */
    uint64_t (*indexes_before)(const rill_source *source, uint64_t position);
    /* Optional. The first index from this one on, which is not 0, where a run had best end. */
    uint64_t (*seam)(const rill_source *source, uint64_t index);
    /* Optional, for an indexed one. Whether it reads any of these, besides what is `followed`. */
    bool (*reads)(const rill_source *source, rill_bytes bytes);
    /* Optional. Frees what the source owns. The struct itself is freed after it. */
    void (*destroy)(rill_source *source);
} rill_source_ops;

/* An array that a source reads in step with its indexes. */
typedef struct rill_followed {
    uintptr_t address; /* of what index 0 reads */
    size_t stride;
} rill_followed;

/* The first member of each source's own struct. */
struct rill_source {
    const rill_source_ops *ops;
    rill_type type;
    rill_flags flags;
    uint64_t extent;        /* the number of indexes, if RILL_FLAG_INDEXED or RILL_FLAG_SIZED */
    uintptr_t signature;    /* of the caller's kernels that it runs; see rill_kernel_signature */
    uint64_t parameters;    /* a digest of any that the rest does not show; for rill_team */
    uint64_t position_span; /* its positions lie below this; 0 means the same as `extent` */
    rill_demand demand;     /* set by the planner */
    uint32_t nesting;       /* how deep the pipelines that it owns go */
    bool lends_columns;     /* on demand, and then it needs no buffer */
    bool leaves_gaps;       /* its positions may pass over some of 0, 1, 2 and so on */
    bool misplaces;         /* it is, or holds, a zip whose positions are not those of its sides */
    bool masks;             /* it is, or holds, files whose masked integers are dropped */
    bool rising;            /* its positions do with its indexes, though it has a `position_span` */
    bool stored;            /* it may be in files, which are read far better in long ranges */
    uint32_t followed_count;
    rill_followed followed[RILL_AHEAD_ARRAYS]; /* all are prefetched; the first places the work */
};

/* A zeroed source of `size` bytes, or null with the message set. */
void *rill_source_new(size_t size, const rill_source_ops *ops, rill_type type, rill_flags flags,
                      uint64_t extent);

/* Harmless on null. */
void rill_source_free(rill_source *source);

/* Adds to `followed`, if there is room. */
void rill_source_follow(rill_source *source, const void *array, size_t stride);

/* Whether an indexed source may read any of these. It cannot see what kernels read unannounced. */
bool rill_source_reads(const rill_source *source, rill_bytes bytes);

/* Fills an empty layout as far as anything is known. */
rill_status rill_source_layout(const rill_source *source, rill_layout *out);

/* A new stream that owns `source`. Null gives a stream that has failed for lack of memory. */
rill_stream rill_stream_from(rill_source *source);

/* A new stream that has failed with `status` and the calling thread's message. */
rill_stream rill_stream_failed(rill_status status);

#endif
