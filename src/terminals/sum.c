#include "pipeline/collector.h"

#include <rill/numeric.h>
#include <rill/terminal.h>

rill_status rill_sum_f64(rill_stream *s, double *out) {
    return rill_collect(s, rill_collector_named(rill_summing(), "sum"), out, sizeof *out);
}

rill_status rill_sum_i64(rill_stream *s, int64_t *out) {
    return rill_collect(s, rill_collector_named(rill_summing_i64(), "sum_i64"), out, sizeof *out);
}

rill_status rill_sum_u64(rill_stream *s, uint64_t *out) {
    return rill_collect(s, rill_collector_named(rill_summing_u64(), "sum_u64"), out, sizeof *out);
}

rill_status rill_sum_i128(rill_stream *s, rill_i128 *out) {
    return rill_collect(s, rill_collector_named(rill_summing_i128(), "sum_i128"), out, sizeof *out);
}
