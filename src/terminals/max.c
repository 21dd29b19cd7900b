#include "pipeline/collector.h"

#include <rill/numeric.h>
#include <rill/terminal.h>

rill_status rill_max(rill_stream *s, void *out, size_t size) {
    return rill_collect(s, rill_collector_named(rill_maximizing(), "max"), out, size);
}
