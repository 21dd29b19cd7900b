#include "pipeline/collector.h"

#include <rill/numeric.h>
#include <rill/terminal.h>

rill_status rill_min(rill_stream *s, void *out, size_t size) {
    return rill_collect(s, rill_collector_named(rill_minimizing(), "min"), out, size);
}
