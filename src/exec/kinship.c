#include "exec/kinship.h"

#include "base/mix.h"
#include "containers/array.h"

uint64_t rill_pipeline_digest(const rill_pipeline *p) {
    const rill_source *const source = p->source;
    uint64_t digest =
        rill_mix(rill_mix(source->parameters, (uintptr_t)source->ops), source->extent);
    digest = rill_mix(rill_mix(digest, source->signature), p->type.size << 4 | p->type.kind);
    /* Where a source owns its memory, each thread has a copy. */
    const bool borrows = rill_is_array(source) || !source->ops->destroy;
    for (uint32_t i = 0; borrows && i < source->followed_count; i++)
        digest =
            rill_mix(rill_mix(digest, source->followed[i].address), source->followed[i].stride);
    for (size_t i = 0; i < p->stage_count; i++) {
        const rill_stage *const stage = p->stages[i];
        digest = rill_mix(digest, (uintptr_t)stage->ops);
        digest = rill_mix(digest, rill_kernel_signature(&stage->kernel));
        digest = rill_mix(rill_mix(digest, stage->skip), stage->limit);
    }
    return digest;
}

rill_stream rill_stream_of_two(rill_stream *first, rill_stream *second,
                               rill_stream (*make)(rill_stream *first, rill_stream *second)) {
    const bool team = rill_private_is_team(first) || rill_private_is_team(second);
    const rill_pipeline *const a = rill_pipeline_of(first);
    const rill_pipeline *const b = rill_pipeline_of(second);
    const uint64_t substreams =
        a && b ? rill_mix(3 * rill_pipeline_digest(a), rill_pipeline_digest(b)) : 0;
    const bool counts_dropped = a && b && (a->counts_dropped || b->counts_dropped);
    rill_stream s = make(first, second);
    rill_pipeline *const p = rill_pipeline_of(&s);
    if (p) {
        p->source->parameters = substreams;
        p->counts_dropped = counts_dropped;
    }
    return team ? *rill_team(&s) : s;
}

rill_stream *rill_refuse_team_in_kernel(rill_stream *s) {
    if (!rill_private_is_team(s)) return s;
    return rill_stream_fail(
        s, rill_fail(RILL_ERR_ARGUMENT, "team: a kernel's stream cannot be a team's"));
}
