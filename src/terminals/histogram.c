#include "pipeline/collector.h"

#include <rill/histogram.h>

rill_status rill_to_histogram(rill_stream *s, rill_bins bins, rill_histogram *out) {
    return rill_collect(s, rill_collector_named(rill_binning(bins), "histogram"), out, sizeof *out);
}

rill_status rill_to_weighted_histogram(rill_stream *s, rill_bins bins, rill_histogram *out) {
    rill_collector *const c = rill_weighted_binning(bins);
    return rill_collect(s, rill_collector_named(c, "weighted_histogram"), out, sizeof *out);
}

rill_status rill_count_keys(rill_stream *s, uint64_t *out, size_t n) {
    rill_collector *const c = rill_counting_keys(n);
    return rill_collect(s, rill_collector_named(c, "count_keys"), out, n * sizeof *out);
}
