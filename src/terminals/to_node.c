#include "exec/consume.h"
#include "exec/materialize.h"

static rill_status finish(rill_run *run, const rill_segment *segment, void *out) {
    if (!out) return rill_fail(RILL_ERR_ARGUMENT, "to_node: the place for the result is null");
    return rill_segment_to_node(run, segment, out);
}

rill_status rill_to_node(rill_stream *s, rill_node **out) {
    const rill_members members = rill_stream_members(s);
    const rill_status status = rill_consume(s, (rill_goal){.name = "to_node"}, finish, out);
    if (!status) (*out)->members = members;
    return status;
}
