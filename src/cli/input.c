#include "cli/input.h"

#include "cli/draft.h"
#include "cli/label.h"
#include "cli/opening.h"
#include "cli/output.h"
#include "cli/ranks.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MISSING }; /* its place among a part's counters */

/* What follows it in a label lists the files. Parts with and without it can be merged. */
static const char annex[] = "\ffiles\n";

static void recall_files(const char *label, cli_files *files) {
    const char *const start = label ? strrchr(label, *annex) : NULL;
    if (!start || strncmp(start, annex, strlen(annex)) != 0) return;
    if (cli_files_parse(start + strlen(annex), files)) cli_files_free(files);
}

void cli_input_open(cli_input *input, const cli_options *options, uint64_t *missing) {
    cli_input_open_as(input, options, missing, (cli_reading){0});
}

void cli_input_open_as(cli_input *input, const cli_options *options, uint64_t *missing,
                       cli_reading reading) {
    rill_stream *s = &input->values;
    *input = (cli_input){.options = options, .missing = missing, .reading = reading};
    if (options->merging && reading.files) recall_files(options->label, reading.files);
    if (options->merging) return;
    cli_files unwanted = {0};
    cli_open_files(input, reading.files ? reading.files : &unwanted);
    cli_files_free(&unwanted);
    if (options->threads)
        rill_threads(s, options->threads);
    else
        rill_parallel(s);
    cli_progress_watch(&input->progress, s);
    if (rill_stream_type(s).kind >= RILL_F32 && !reading.keep_nans)
        rill_count_dropped(rill_drop_nan(s), &input->nans);
    if (options->filtered) cli_interval_keep(&options->where, s);
}

int cli_input_finish(cli_input *input, rill_status status) {
    cli_progress_erase(&input->progress);
    return status == RILL_OK ? CLI_SUCCESS : cli_library_failure(status);
}

static rill_status collect_partial(cli_input *input, rill_collector *collector,
                                   rill_partial **out) {
    const cli_options *options = input->options;
    if (options->merging)
        return rill_merge_parts(options->operands, options->operand_count, collector, out);
    const rill_status status = rill_collect_partial(&input->values, collector, out);
    if (status == RILL_OK) rill_partial_counters(*out)[MISSING] = input->nans + input->masked;
    return cli_ranks_merge(status, *out);
}

typedef struct part {
    const rill_partial *partial;
    const char *label;
} part;

static rill_status write_part(void *context, const char *draft) {
    const part *const p = context;
    return rill_save_part(p->partial, draft, p->label);
}

static int save(cli_input *input, const rill_partial *partial) {
    char *const head = cli_label_write(input->options);
    char *label = NULL;
    const cli_files *const files = input->reading.files;
    if (head && asprintf(&label, "%s%s%s%s", head, input->label_tail ? input->label_tail : "",
                         files ? annex : "", files ? files->text : "") < 0)
        label = NULL;
    free(head);
    const rill_status status =
        label ? cli_write_whole(input->options->save, write_part, &(part){partial, label})
              : rill_fail(RILL_ERR_NO_MEMORY, "out of memory");
    free(label);
    const int outcome = cli_input_finish(input, status);
    return outcome == CLI_SUCCESS ? CLI_SAVED : outcome;
}

/* A whole run is a merge of one part, so that there is one path to every printed result. */
int cli_input_collect(cli_input *input, rill_collector *collector, void *result, size_t size) {
    rill_partial *partial = NULL;
    const rill_status status = collect_partial(input, collector, &partial);
    if (status != RILL_OK || input->options->save) {
        const int outcome =
            status != RILL_OK ? cli_input_finish(input, status) : save(input, partial);
        rill_partial_free(partial);
        return outcome;
    }
    if (input->missing) *input->missing = rill_partial_counters(partial)[MISSING];
    return cli_input_finish(input, rill_partial_finish(partial, result, size));
}
