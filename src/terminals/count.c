#include "pipeline/collector.h"

#include <rill/terminal.h>

rill_status rill_count(rill_stream *s, uint64_t *out) {
    return rill_collect(s, rill_collector_named(rill_counting(), "count"), out, sizeof *out);
}
