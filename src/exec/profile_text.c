#include "exec/profile_text.h"

#include "base/memory.h"
#include "base/text.h"
#include "exec/lineage.h"

#include <inttypes.h>

void rill_print_source(FILE *out, const rill_source *source) {
    (void)fprintf(out, "0 %s", source->ops->name);
    if (source->flags & RILL_FLAG_SIZED) (void)fprintf(out, " of %" PRIu64, source->extent);
}

void rill_print_stage(FILE *out, const rill_stage *stage) {
    (void)fprintf(out, "%" PRIu32 " %s", stage->number, stage->ops->name);
    if (stage->kernel.name) (void)fprintf(out, "(%s)", stage->kernel.name);
    if (stage->traits & RILL_STAGE_SLICES)
        (void)fprintf(out, "(%" PRIu64 ")",
                      stage->limit == UINT64_MAX ? stage->skip : stage->limit);
}

const char *rill_fate_name(rill_fate fate) {
    static const char *const names[] = {[RILL_FATE_FUSED] = "fused",
                                        [RILL_FATE_DROPPED] = "dropped",
                                        [RILL_FATE_SLICED] = "slices the source",
                                        [RILL_FATE_BARRIER] = "barrier",
                                        [RILL_FATE_IN_ORDER] = "fused, in order"};
    return names[fate];
}

void rill_print_cap(FILE *out, uint64_t indexes, uint64_t largest_leaf) {
    (void)fprintf(out,
                  "leaves of up to %" PRIu64 " of %" PRIu64 " cap the speed-up at %" PRIu64
                  "; rill_grain sets their size\n",
                  largest_leaf, indexes, indexes / largest_leaf);
}

void rill_print_fork_rule(FILE *out, const rill_settings *settings, const char *indent) {
    if (settings->parallel && rill_threads_lost())
        (void)fprintf(out, "%sone thread, since a fork() may have left others behind\n", indent);
}

char *rill_printed(rill_printer_fn *print, const void *subject) {
    rill_text text;
    FILE *const out = rill_may_allocate_quietly(BUFSIZ) ? rill_text_open(&text) : NULL;
    if (!out) return NULL;
    print(out, subject);
    return rill_text_close(&text, out);
}
