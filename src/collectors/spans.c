#include "collectors/spans.h"

enum { FEWEST_TO_FORK = 2 * RILL_SPAN };

typedef struct loop {
    size_t n;
    rill_span_fn *body;
    void *context;
} loop;

static rill_status do_span(void *context, uint32_t worker, uint64_t span) {
    const loop *const l = context;
    (void)worker;
    return l->body(l->context, span * RILL_SPAN, rill_least((span + 1) * RILL_SPAN, l->n));
}

rill_status rill_for_spans(rill_run *run, size_t n, rill_span_fn *body, void *context) {
    loop l = {n, body, context};
    const uint64_t spans = rill_divide_up(n, RILL_SPAN);
    if (run && n >= FEWEST_TO_FORK) return rill_parallel_for(run, spans, do_span, &l);
    rill_status status = RILL_OK;
    for (uint64_t span = 0; span < spans && !status; span++) status = do_span(&l, 0, span);
    return status;
}
