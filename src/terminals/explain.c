/* Describes a pipeline by planning it without running anything. */
#include "base/type.h"
#include "exec/leaves.h"
#include "exec/plan.h"
#include "exec/profile_text.h"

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

typedef struct explanation {
    const rill_stream *stream;
    uint64_t indexes; /* of the last segment, if it can be shared and they are known */
} explanation;

/* The terminal is not known yet, and it decides whether runs must keep to the leaves. */
static void print_cap(FILE *out, uint64_t grain, uint64_t indexes) {
    const uint64_t largest = indexes ? rill_largest_leaf(grain, 0, indexes) : 0;
    if (largest < 2) return;
    if (!grain) (void)fputs("for a result that depends on the cuts, ", out);
    rill_print_cap(out, indexes, largest);
}

static void print_plan(FILE *out, const void *subject) {
    const explanation *const e = subject;
    const rill_stream *const stream = e->stream;
    const rill_pipeline *const p = rill_pipeline_of(stream);
    (void)fputs(rill_private_is_team(stream) ? "team\n"
                : p->settings.parallel       ? "parallel\n"
                                             : "sequential\n",
                out);
    rill_print_source(out, p->source);
    print_output(out, p->source->type, p->source->flags);
    for (size_t i = 0; i < p->stage_count; i++) {
        const rill_stage *const stage = p->stages[i];
        rill_print_stage(out, stage);
        (void)fprintf(out, ": %s", rill_fate_name(stage->fate));
        print_output(out, stage->output,
                     i + 1 < p->stage_count ? p->stages[i + 1]->input_flags : p->flags);
    }
    print_cap(out, p->settings.grain, e->indexes);
    rill_print_fork_rule(out, &p->settings, "");
}

static rill_status decide(rill_pipeline *p, uint64_t *indexes) {
    rill_run run;
    rill_plan plan;
    rill_run_begin(&run, &p->settings);
    const rill_status status =
        rill_plan_build(&plan, &run, p, (rill_goal){.demand.may_be_endless = true, .dry = true});
    const rill_segment *const last = &plan.segment;
    if (!status && p->settings.parallel && !last->in_order &&
        (last->source->flags & (RILL_FLAG_SIZED | RILL_FLAG_COARSE)) == RILL_FLAG_SIZED)
        *indexes = last->extent;
    rill_plan_free(&plan);
    rill_run_finish(&run);
    return status;
}

rill_status rill_explain(const rill_stream *s, char **text) {
    rill_status status = rill_stream_status(s);
    if (status) return status;
    if (!text) return rill_fail(RILL_ERR_ARGUMENT, "explain: the place for the text is null");
    explanation e = {.stream = s};
    status = decide(rill_pipeline_of(s), &e.indexes);
    if (status) return status;

    char *const written = rill_printed(print_plan, &e);
    if (!written) return rill_fail_no_memory();
    *text = written;
    return RILL_OK;
}
