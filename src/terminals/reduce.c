#include "pipeline/collector.h"

#include <rill/terminal.h>

rill_status rill_reduce(rill_stream *s, const rill_reducer *op, const void *ctx, const void *seed,
                        void *out, size_t size) {
    return rill_collect(s, rill_collector_named(rill_reducing(op, ctx, seed), "reduce"), out, size);
}
