/* Running a stream into a partial result. A running state may lean on its run, so each branch of it
 * leaves by its collector's `move`, or else as bytes that are loaded once the run is over. */
#include "base/fpenv.h"
#include "exec/consume.h"
#include "io/partial.h"

#include <stdlib.h>

typedef struct departure {
    void *to;
    rill_encoder bytes;
} departure;

static void leave(const rill_collector *c, char *to, char *from, rill_encoder *e) {
    rill_branch b;
    if (e->status) return;
    if (c->ops->move)
        e->status = c->ops->move(c, to, from);
    else if (!c->ops->branch)
        rill_state_save(c, from, e);
    else
        for (size_t i = 0; (b = c->ops->branch(c, i)).collector; i++)
            leave(b.collector, to + b.offset, from + b.offset, e);
}

static void arrive(const rill_collector *c, char *to, rill_decoder *d) {
    rill_branch b;
    if (c->ops->move) return;
    if (!c->ops->branch)
        rill_state_load(c, to, d);
    else
        for (size_t i = 0; (b = c->ops->branch(c, i)).collector; i++)
            arrive(b.collector, to + b.offset, d);
}

static rill_status leave_instead(const rill_collector *c, void *state, void *result) {
    departure *const d = result;
    leave(c, d->to, state, &d->bytes);
    return d->bytes.status;
}

static rill_status load_the_rest(rill_partial *partial, const rill_encoder *e) {
    rill_decoder d = {.next = e->bytes, .left = e->size};
    rill_fpenv saved;
    rill_fpenv_enter(&saved);
    arrive(partial->collector, partial->state, &d);
    rill_fpenv_leave(&saved);
    return d.status;
}

static rill_status run_into(rill_partial *partial, rill_pipeline *pipeline) {
    rill_collector *const c = partial->collector;
    const rill_collector_ops *const own = c->ops;
    rill_collector_ops leaving = *own;
    departure d = {.to = partial->state};
    leaving.finish = leave_instead;
    c->ops = &leaving;
    c->lists_only = false; /* the result is now its state */
    rill_status status = rill_evaluate(pipeline, c, &d);
    c->ops = own;
    if (!status) status = load_the_rest(partial, &d.bytes);
    if (pipeline->shard.count) partial->shard = pipeline->shard;
    free(d.bytes.bytes);
    return status;
}

rill_status rill_collect_partial(rill_stream *s, rill_collector *c, rill_partial **out) {
    rill_pipeline *pipeline;
    rill_partial *partial = NULL;
    rill_status status = rill_take_for_one_owner(s, "collect_partial", &pipeline);
    if (!status && !out)
        status = rill_fail(RILL_ERR_ARGUMENT, "the place for the partial result is null");
    if (status)
        rill_collector_free(c);
    else
        status = rill_partial_new(rill_collector_knowing(c, pipeline->members), pipeline->type,
                                  &partial);
    if (partial) status = run_into(partial, pipeline);
    rill_pipeline_free(pipeline);
    if (status || !out)
        rill_partial_free(partial);
    else
        *out = partial;
    return status;
}
