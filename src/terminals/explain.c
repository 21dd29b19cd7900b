/* Describes a pipeline by planning it without running anything. */
#include "base/memory.h"
#include "base/type.h"
#include "exec/plan.h"

#include <inttypes.h>
#include <stdio.h>

static void print_output(FILE *out, rill_type type, rill_flags flags) {
    static const struct {
        rill_flags flag;
        const char *name;
    } names[] = {{RILL_FLAG_SIZED, "SIZED"},       {RILL_FLAG_SUBSIZED, "SUBSIZED"},
                 {RILL_FLAG_ORDERED, "ORDERED"},   {RILL_FLAG_SORTED, "SORTED"},
                 {RILL_FLAG_DISTINCT, "DISTINCT"}, {RILL_FLAG_SHORT_CIRCUIT, "SHORT_CIRCUIT"},
                 {RILL_FLAG_ENDLESS, "ENDLESS"}};
    (void)fprintf(out, " -> %s", rill_describe(type).text);
    for (size_t i = 0; i < RILL_LENGTH(names); i++)
        if (flags & names[i].flag) (void)fprintf(out, " %s", names[i].name);
    (void)fputc('\n', out);
}

static void print_plan(FILE *out, const rill_pipeline *p) {
    static const char *const fates[] = {[RILL_FATE_FUSED] = "fused",
                                        [RILL_FATE_DROPPED] = "dropped",
                                        [RILL_FATE_SLICED] = "slices the source",
                                        [RILL_FATE_BARRIER] = "barrier",
                                        [RILL_FATE_IN_ORDER] = "fused, in order"};
    (void)fprintf(out, "%s\n0 %s", p->settings.parallel ? "parallel" : "sequential",
                  p->source->ops->name);
    if (p->source->flags & RILL_FLAG_SIZED) (void)fprintf(out, " of %" PRIu64, p->source->extent);
    print_output(out, p->source->type, p->source->flags);
    for (size_t i = 0; i < p->stage_count; i++) {
        const rill_stage *const stage = p->stages[i];
        (void)fprintf(out, "%" PRIu32 " %s", stage->number, stage->ops->name);
        if (stage->kernel.name) (void)fprintf(out, "(%s)", stage->kernel.name);
        if (stage->traits & RILL_STAGE_SLICES)
            (void)fprintf(out, "(%" PRIu64 ")",
                          stage->limit == UINT64_MAX ? stage->skip : stage->limit);
        (void)fprintf(out, ": %s", fates[stage->fate]);
        print_output(out, stage->output,
                     i + 1 < p->stage_count ? p->stages[i + 1]->input_flags : p->flags);
    }
}

static rill_status decide(rill_pipeline *p) {
    rill_run run;
    rill_plan plan;
    rill_run_begin(&run, &p->settings);
    const rill_status status =
        rill_plan_build(&plan, &run, p, (rill_goal){.demand.may_be_endless = true, .dry = true});
    rill_plan_free(&plan);
    rill_run_finish(&run);
    return status;
}

rill_status rill_explain(const rill_stream *s, char **text) {
    rill_status status = rill_stream_status(s);
    if (status) return status;
    if (!text) return rill_fail(RILL_ERR_ARGUMENT, "explain: the place for the text is null");
    status = decide(rill_pipeline_of(s));
    if (status) return status;

    char *written = NULL;
    size_t size;
    FILE *const out = rill_may_allocate(BUFSIZ) ? open_memstream(&written, &size) : NULL;
    if (!out) return rill_fail_no_memory();
    print_plan(out, rill_pipeline_of(s));
    const bool failed = ferror(out);
    if (fclose(out) != 0 || failed || !written) {
        free(written);
        return rill_fail_no_memory();
    }
    *text = written;
    return RILL_OK;
}
