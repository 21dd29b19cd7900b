#include "cli/reduce/job.h"

#include "tool/output.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *reduce_op_name(reduce_op op) {
    static const char *const names[] = {"mean", "sum", "min", "max", "count", "variance", "stddev"};
    return names[op];
}

/* FILE:NAME, a FILE with one variable, or NAME. */
static void split_weights(reduce_job *job, const char *text) {
    const char *const colon = strrchr(text, ':');
    if (strchr(text, '.') && access(text, F_OK) == 0) {
        job->weights_path = text;
    } else if (colon) {
        job->weights_path = reduce_print(&job->arena, "%.*s", (int)(colon - text), text);
        job->weights_name = colon[1] ? colon + 1 : NULL;
    } else {
        job->weights_name = text;
    }
}

int reduce_job_parse(reduce_job *job) {
    const cli_options *const o = job->options;
    if (!o->over) return cli_wrong_call(o->command, "reduce needs --over, as in '--over time'");
    while (o->op && strcmp(o->op, reduce_op_name(job->op)) != 0)
        if (job->op++ == REDUCE_STDDEV)
            return cli_wrong_call(
                o->command, "--op takes mean, sum, min, max, count, variance or stddev, not '%s'",
                o->op);
    job->weighted = o->weights || o->extent;
    if (job->weighted && job->op != REDUCE_MEAN && job->op != REDUCE_SUM)
        return cli_wrong_call(o->command, "%s applies to a mean or a sum, not to --op %s",
                              o->weights ? "--weights" : "--extent", o->op);
    if (o->weights) split_weights(job, o->weights);
    return CLI_SUCCESS;
}

static rill_status refuse_absent(const reduce_field *field, const char *path, const char *word) {
    reduce_arena arena = {0};
    const char *names = "";
    for (size_t k = 0; k < field->data.rank; k++) {
        const char *const name = field->data.dimensions[k].name;
        names = reduce_print(&arena, "%s%s%zu%s%s", names, k ? ", " : "", k, name ? " or " : "",
                             name ? name : "");
    }
    const rill_status status = rill_fail(
        RILL_ERR_ARGUMENT, "%s: has no dimension '%s' to reduce; it has: %s", path, word, names);
    reduce_arena_free(&arena);
    return status;
}

/* A name goes before a number. */
static rill_status add_axis(const reduce_field *field, const char *path, const char *word,
                            uint32_t *axes) {
    uint32_t found = 0;
    for (size_t k = 0; k < field->data.rank; k++)
        found |= (uint32_t)(strcmp(word, reduce_axis_name(field, k)) == 0) << k;
    if (found & (found - 1))
        return rill_fail(RILL_ERR_ARGUMENT, "%s: has the dimension '%s' twice, so give its number",
                         path, word);
    const bool numeric = *word && !word[strspn(word, "0123456789")];
    const uint64_t number = numeric ? strtoull(word, NULL, 10) : UINT64_MAX;
    if (!found && number < field->data.rank) found = 1U << number;
    if (!found) return refuse_absent(field, path, word);
    if (*axes & found) return rill_fail(RILL_ERR_ARGUMENT, "--over has '%s' twice", word);
    *axes |= found;
    return RILL_OK;
}

rill_status reduce_find_axes(const reduce_job *job, const reduce_field *field, uint32_t *out) {
    reduce_arena arena = {0};
    rill_status status = RILL_OK;
    *out = 0;
    for (char *rest = reduce_print(&arena, "%s", job->options->over); rest && !status;) {
        char *word = strsep(&rest, ",");
        word += strspn(word, " ");
        for (size_t n = strlen(word); n && word[n - 1] == ' ';) word[--n] = '\0';
        status = add_axis(field, job->options->operands[field->file], word, out);
    }
    reduce_arena_free(&arena);
    return status;
}

uint64_t reduce_cells(const reduce_job *job) {
    reduce_variable kept = job->field.data;
    for (size_t k = 0; k < kept.rank; k++)
        if (job->axes >> k & 1) kept.dimensions[k].length = 1;
    return reduce_size(&kept);
}
