#include "tool/input.h"

#include "base/text.h"
#include "tool/draft.h"
#include "tool/label.h"
#include "tool/opening.h"
#include "tool/output.h"
#include "tool/ranks.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MISSING, INFINITE }; /* their places among a part's counters */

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
    input->infinities.within = options->filtered ? &options->where : NULL;
    if (reading.watches_infinities) cli_infinities_watch(&input->infinities, s);
    if (rill_stream_type(s).kind >= RILL_F32 && !reading.keep_nans)
        rill_count_dropped(rill_drop_nan(s), &input->nans);
    if (options->filtered) cli_interval_keep(&options->where, s);
}

void cli_input_close(cli_input *input) {
    rill_close(&input->values);
    cli_notes_free(&input->notes);
}

int cli_input_finish(cli_input *input, rill_status status) {
    cli_progress_erase(&input->progress);
    cli_input_close(input);
    return status == RILL_OK ? CLI_SUCCESS : cli_library_failure(status);
}

static rill_status merge_parts(const cli_options *o, rill_collector *collector,
                               rill_partial **out) {
    const rill_status status =
        o->ignore_times ? RILL_OK : cli_notes_compare_parts(o->operands, o->operand_count);
    if (!status) return rill_merge_parts(o->operands, o->operand_count, collector, out);
    rill_collector_free(collector);
    return status;
}

static rill_status collect_partial(cli_input *input, rill_collector *collector,
                                   rill_partial **out) {
    if (input->options->merging) return merge_parts(input->options, collector, out);
    if (cli_compares_ranks(input->options))
        rill_stream_fail(&input->values, cli_notes_compare_ranks(&input->notes));
    const rill_status status = rill_collect_partial(&input->values, collector, out);
    if (status == RILL_OK) {
        rill_partial_counters(*out)[MISSING] = input->nans + input->masked;
        rill_partial_counters(*out)[INFINITE] = input->infinities.seen;
    }
    return cli_ranks_merge(status, *out);
}

/* For free(), or null if there is no memory. */
static char *write_label(const cli_input *input) {
    rill_text label;
    FILE *const out = rill_text_open(&label);
    if (!out) return NULL;
    cli_label_write(out, input->options);
    if (input->label_tail) (void)fputs(input->label_tail, out);
    if (input->reading.files) (void)fprintf(out, "%s%s", annex, input->reading.files->text);
    cli_notes_write(out, &input->notes);
    return rill_text_close(&label, out);
}

typedef struct part {
    rill_partial *partial;
    char *label;
} part;

static rill_status write_part(void *context, const char *draft) {
    const part *const p = context;
    return rill_save_part(p->partial, draft, p->label);
}

/* The label samples the files first, so that the reads, which fail after a change, vouch for it. */
static int save(cli_input *input, rill_collector *collector) {
    part p = {0};
    if (!rill_stream_status(&input->values) && !(p.label = write_label(input)))
        rill_stream_fail(&input->values, rill_fail(RILL_ERR_NO_MEMORY, "out of memory"));
    rill_status status = collect_partial(input, collector, &p.partial);
    if (!status) status = cli_write_whole(input->options->save, write_part, &p);
    const int outcome = cli_input_finish(input, status);
    rill_partial_free(p.partial);
    free(p.label);
    return outcome == CLI_SUCCESS ? CLI_SAVED : outcome;
}

/* A whole run is a merge of one part, so that there is one path to every printed result. */
int cli_input_collect(cli_input *input, rill_collector *collector, void *result, size_t size) {
    if (input->options->save) return save(input, collector);
    rill_partial *partial = NULL;
    const rill_status status = collect_partial(input, collector, &partial);
    if (status != RILL_OK) {
        const int outcome = cli_input_finish(input, status);
        rill_partial_free(partial);
        return outcome;
    }
    input->infinities.seen = rill_partial_counters(partial)[INFINITE] != 0;
    if (input->missing) *input->missing = rill_partial_counters(partial)[MISSING];
    return cli_input_finish(input, rill_partial_finish(partial, result, size));
}
