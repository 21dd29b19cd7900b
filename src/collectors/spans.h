/* A loop over many cheap items, a span at a time. */
#ifndef RILL_COLLECTORS_SPANS_H
#define RILL_COLLECTORS_SPANS_H

#include "exec/job.h"

enum { RILL_SPAN = 8192 };

typedef rill_status rill_span_fn(void *context, size_t begin, size_t end);

/* Calls `body` for the spans of n items, each of which starts at a multiple of RILL_SPAN. `run` is
 * null unless the caller may fork it. The failure returned is that of the earliest span. */
rill_status rill_for_spans(rill_run *run, size_t n, rill_span_fn *body, void *context);

#endif
