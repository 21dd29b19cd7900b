#include "base/error.h"
#include "base/type.h"
#include "pipeline/source.h"

#include <rill/generate.h>

/* It has no index, so nothing advances it. */
static const rill_source_ops ops = {.name = "empty", .reader_size = sizeof(rill_reader)};

rill_stream rill_empty(rill_type type) {
    const rill_status status = rill_type_check(type);
    if (status) return rill_stream_failed(rill_fail_within(status, "%s", ops.name));
    return rill_stream_from(rill_source_new(sizeof(rill_source), &ops, type, RILL_FLAGS_ARRAY, 0));
}
