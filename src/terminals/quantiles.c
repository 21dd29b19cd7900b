#include "base/mix.h"
#include "collectors/quantiles/narrow.h"
#include "exec/consume.h"
#include "exec/drive.h"

#include <string.h>

typedef struct request {
    rill_fractions fractions;
    const rill_collector *buffering;
    double *out;
} request;

/* Whether reading the segment again has no effect that the caller could see. */
static bool may_reread(const rill_segment *segment) {
    const rill_source *const source = segment->source;
    if (segment->in_order || source->signature || !(source->flags & RILL_FLAG_INDEXED))
        return false;
    for (size_t i = 0; i < segment->stage_count; i++)
        if (segment->stages[i]->kernel.batch) return false;
    return true;
}

static rill_status ending(rill_run *run, const rill_segment *segment, void *context) {
    const request *const r = context;
    if (!may_reread(segment) || !rill_narrowing_pays(segment->extent))
        return rill_drive(run, segment, r->buffering, r->out);
    return rill_narrow(run, segment, r->buffering->name, r->fractions, r->out);
}

static uint64_t digest_of(rill_fractions fractions) {
    uint64_t digest = 0;
    for (size_t i = 0; i < fractions.count; i++) {
        uint64_t bits;
        memcpy(&bits, &fractions.at[i], sizeof bits);
        digest = rill_mix(digest, bits);
    }
    return digest;
}

static rill_status quantiles(rill_stream *s, const char *name, rill_fractions fractions,
                             double *out) {
    rill_collector *const c =
        rill_collector_named(rill_selecting_quantiles(fractions.at, fractions.count), name);
    rill_status status = rill_stream_status(s);
    if (!status) status = rill_collector_bind(c, rill_stream_type(s));
    if (!status && !out)
        status = rill_fail(RILL_ERR_ARGUMENT, "%s: the place for the result is null", name);
    const rill_errand errand = {.goal = {.name = name, .demand.any_order = true},
                                .ending = ending,
                                .context = &(request){fractions, c, out},
                                .digest = status ? 0 : digest_of(fractions),
                                .outputs.results = {{out, fractions.count * sizeof *out}}};
    status = rill_run_errand(rill_stream_fail(s, status), &errand);
    rill_collector_free(c);
    return status;
}

rill_status rill_quantiles(rill_stream *s, const double *at, size_t count, double *out) {
    return quantiles(s, "quantiles", (rill_fractions){at, count}, out);
}

rill_status rill_median(rill_stream *s, double *out) {
    return quantiles(s, "median", (rill_fractions){&(double){0.5}, 1}, out);
}
