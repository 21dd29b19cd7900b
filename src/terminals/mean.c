#include "pipeline/collector.h"

#include <rill/numeric.h>
#include <rill/terminal.h>

rill_status rill_mean(rill_stream *s, double *out) {
    return rill_collect(s, rill_collector_named(rill_averaging(), "mean"), out, sizeof *out);
}
