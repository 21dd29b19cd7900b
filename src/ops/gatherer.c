#include "ops/gatherer.h"

#include "base/memory.h"
#include "base/type.h"

#include <string.h>

static void attach_no_memory(const rill_gatherer *link, rill_stream *s) {
    (void)link;
    (void)rill_stream_mark(s, rill_fail_no_memory());
}

/* All threads share it, so nothing may write to it. */
static rill_gatherer no_memory = {.attach = attach_no_memory};

rill_gatherer *rill_gatherer_new(const rill_gatherer *model, size_t size, const void *extra,
                                 size_t extra_size) {
    rill_gatherer *const g = rill_malloc(1, size + extra_size);
    if (!g) return &no_memory;
    memcpy(g, model, size);
    if (extra_size) memcpy((char *)g + size, extra, extra_size);
    g->last = g;
    return g;
}

static void attach_failed(const rill_gatherer *link, rill_stream *s) {
    (void)rill_stream_mark(s, rill_failure_report(&link->failure));
}

rill_gatherer *rill_gatherer_failed(const char *name, rill_status status) {
    const rill_gatherer model = {.attach = attach_failed};
    rill_gatherer *const g = rill_gatherer_new(&model, sizeof model, NULL, 0);
    if (g != &no_memory) rill_failure_keep(&g->failure, rill_fail_within(status, "%s", name));
    return g;
}

void rill_gatherer_free(rill_gatherer *g) {
    while (g && g != &no_memory) {
        rill_gatherer *const next = g->next;
        rill_failure_clear(&g->failure);
        free(g);
        g = next;
    }
}

rill_gatherer *rill_and_then(rill_gatherer *first, rill_gatherer *second) {
    const bool lacks_memory = first == &no_memory || second == &no_memory;
    if (first && second && first != second && !lacks_memory) {
        first->last->next = second;
        first->last = second->last;
        return first;
    }
    const char *const cause =
        first && second ? "one gatherer is given twice" : "a gatherer is null";
    if (second != first) rill_gatherer_free(second);
    rill_gatherer_free(first);
    if (lacks_memory) return &no_memory;
    return rill_gatherer_failed("and_then", rill_fail(RILL_ERR_ARGUMENT, "%s", cause));
}

void *rill_append_adopted(rill_stream *s, const rill_stage_ops *ops, size_t size,
                          const rill_kernel *kernel) {
    rill_stage *const stage = rill_append(s, ops, size);
    if (!stage) return NULL;
    const rill_status status = rill_type_expect(kernel->name, kernel->input, stage->input);
    if (status) {
        (void)rill_stream_mark(s, rill_stage_failed(stage, status));
        return NULL;
    }
    stage->kernel = *kernel;
    rill_last_stage_makes(s, kernel->output, (rill_members){0});
    return stage;
}

rill_stream *rill_gather(rill_stream *s, rill_gatherer *g) {
    if (!g && rill_pipeline_of(s))
        return rill_stream_mark(s, rill_fail(RILL_ERR_ARGUMENT, "the gatherer is null"));
    for (const rill_gatherer *link = g; link && rill_pipeline_of(s); link = link->next)
        link->attach(link, s);
    rill_gatherer_free(g);
    return s;
}
