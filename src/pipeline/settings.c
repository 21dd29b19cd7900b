/* The calls that say how a pipeline runs, and change none of its elements. */
#include "base/arith.h"
#include "base/spare.h"
#include "pipeline/pipeline.h"

#include <rill/source.h>

static rill_stream *set_threads(rill_stream *s, bool parallel, uint32_t threads) {
    rill_pipeline *const p = rill_pipeline_of(rill_stream_set_team(s, false));
    if (!p) return s;
    p->settings.parallel = parallel;
    p->settings.threads = threads;
    return s;
}

rill_stream *rill_sequential(rill_stream *s) {
    return set_threads(s, false, 0);
}

rill_stream *rill_parallel(rill_stream *s) {
    return set_threads(s, true, 0);
}

rill_stream *rill_threads(rill_stream *s, int n) {
    if (n >= 1) return set_threads(s, true, (uint32_t)rill_least((uint64_t)n, RILL_MAX_THREADS));
    if (!rill_pipeline_of(s)) return s;
    return rill_stream_mark(s, rill_fail(RILL_ERR_ARGUMENT, "threads takes 1 or more, not %d", n));
}

rill_stream *rill_team(rill_stream *s) {
    return rill_stream_set_team(rill_sequential(s), true);
}

bool rill_is_parallel(const rill_stream *s) {
    const rill_pipeline *const p = rill_pipeline_of(s);
    return p && p->settings.parallel;
}

rill_stream *rill_grain(rill_stream *s, uint64_t n) {
    rill_pipeline *const p = rill_pipeline_of(s);
    if (!p) return s;
    if (!n)
        return rill_stream_mark(s, rill_fail(RILL_ERR_ARGUMENT, "grain takes 1 or more, not 0"));
    p->settings.grain = rill_least(n, RILL_MAX_EXTENT);
    return s;
}

rill_stream *rill_on_progress(rill_stream *s, rill_progress_fn *report, void *ctx) {
    rill_pipeline *const p = rill_pipeline_of(s);
    if (!p) return s;
    p->settings.progress = report;
    p->settings.progress_context = ctx;
    return s;
}

rill_stream *rill_on_close(rill_stream *s, void (*handler)(void *ctx), void *ctx) {
    rill_pipeline *const p = s ? s->private_pipeline : NULL; /* one that has failed keeps it too */
    rill_status status = RILL_OK;
    if (!handler) {
        status = rill_fail(RILL_ERR_ARGUMENT, "on_close: the handler is null");
    } else if (p && rill_spare_reserve(&p->closers, &p->closer_capacity, p->closer_count + 1,
                                       sizeof *p->closers)) {
        p->closers[p->closer_count++] = (rill_closer){handler, ctx};
    } else {
        handler(ctx);
        status = rill_fail_no_memory();
    }
    return status && rill_pipeline_of(s) ? rill_stream_mark(s, status) : s;
}

rill_stream *rill_follow(rill_stream *s, const void *array, size_t element_size) {
    rill_pipeline *const p = rill_pipeline_of(s);
    if (!p || !(p->source->flags & RILL_FLAG_INDEXED) || !p->source->extent) return s;
    if (!array || !element_size || element_size > RILL_MAX_RECORD_SIZE)
        return rill_stream_mark(s, rill_fail(RILL_ERR_ARGUMENT,
                                             "follow takes an array and the size of its elements, "
                                             "not %p and %zu",
                                             array, element_size));
    rill_source_follow(p->source, array, element_size);
    return s;
}
