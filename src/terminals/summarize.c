#include "pipeline/collector.h"

#include <rill/numeric.h>
#include <rill/terminal.h>

rill_status rill_summarize(rill_stream *s, rill_summary *out) {
    return rill_collect(s, rill_collector_named(rill_summarizing(), "summarize"), out, sizeof *out);
}
