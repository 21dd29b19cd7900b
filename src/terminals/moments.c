#include "pipeline/collector.h"

#include <rill/moments.h>

rill_status rill_dot(rill_stream *s, double *out) {
    return rill_collect(s, rill_collector_named(rill_summing_products(), "dot"), out, sizeof *out);
}

rill_status rill_weighted_mean(rill_stream *s, double *out) {
    rill_collector *const c = rill_weighted_averaging();
    return rill_collect(s, rill_collector_named(c, "weighted_mean"), out, sizeof *out);
}

rill_status rill_summarize_pairs(rill_stream *s, rill_pair_summary *out) {
    rill_collector *const c = rill_summarizing_pairs();
    return rill_collect(s, rill_collector_named(c, "summarize_pairs"), out, sizeof *out);
}

rill_status rill_sum_each(rill_stream *s, double *out, size_t n) {
    rill_collector *const c = rill_summing_each(n);
    return rill_collect(s, rill_collector_named(c, "sum_each"), out, n * sizeof *out);
}

rill_status rill_reduce_each(rill_stream *s, const rill_op *ops, double *out, size_t n) {
    rill_collector *const c = rill_reducing_each(ops, n);
    return rill_collect(s, rill_collector_named(c, "reduce_each"), out, n * sizeof *out);
}
