/* A stream that its caller pulls. It is planned once, and read as one piece or several. */
#ifndef RILL_TERMINALS_PULLED_H
#define RILL_TERMINALS_PULLED_H

#include "containers/spool.h"
#include "exec/plan.h"

#include <rill/spliterator.h>

#include <stdatomic.h>

/* What the pieces share. If they read by index, only the count changes after it is planned. */
typedef struct rill_pulled {
    rill_run run;
    rill_plan plan;
    rill_pipeline *pipeline;
    rill_layout layout; /* in the source's indexes */
    _Atomic size_t references;
} rill_pulled;

/* A chain with a worker of its own, kept apart from its piece because it must not move. */
typedef struct rill_reading {
    rill_worker worker;
    rill_chain chain;
} rill_reading;

/* A piece's elements are `rest`, then what its chain holds, then those of its unread indexes. */
struct rill_spliterator {
    rill_pulled *shared;
    rill_batch rest;
    rill_spool spool;      /* holds `rest` if that was pushed, or split off */
    rill_reading *reading; /* null until the first read */
    uint64_t next;         /* the unread indexes of the last segment */
    uint64_t end;
    bool by_index; /* they may be shared with another chain */
    bool drained;  /* there is nothing but `rest` */
    rill_flags flags;
    uint64_t size;   /* left, if RILL_FLAG_SIZED */
    uint64_t splits; /* of buffered batches so far */
    rill_failure failure;
};

/* Consumes the stream and makes one piece of it all. With `whole`, that will never be split. */
rill_status rill_piece_open(rill_stream *s, const char *name, bool whole, rill_spliterator **out);

/* A drained, empty piece of the same stream, or null. */
rill_spliterator *rill_piece_new(rill_pulled *shared);

/* Gives 1 to `most` elements, or none at the end or on failure. They last until the next call. */
rill_status rill_piece_take(rill_spliterator *sp, size_t most, rill_batch *out);

/* Makes `status` the answer to every later pull, and returns it. */
rill_status rill_piece_fail(rill_spliterator *sp, rill_status status);

#endif
