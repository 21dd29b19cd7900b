#include "cli/input.h"

#include "cli/draft.h"
#include "cli/formats.h"
#include "cli/label.h"
#include "cli/output.h"
#include "cli/ranks.h"

#include <stdio.h>
#include <stdlib.h>

enum { MISSING }; /* its place among a part's counters */

static void open_files(cli_input *input) {
    const cli_options *options = input->options;
    rill_dataset_options o = cli_dataset_options(options);
    o.dropped = &input->masked;
    o.renumber = input->reading.renumber;
    o.visit = input->reading.visit;
    o.context = input->reading.context;
    input->values = rill_of_datasets(options->operands, options->operand_count, &o);
}

void cli_input_open(cli_input *input, const cli_options *options, uint64_t *missing) {
    cli_input_open_as(input, options, missing, (cli_reading){0});
}

void cli_input_open_as(cli_input *input, const cli_options *options, uint64_t *missing,
                       cli_reading reading) {
    rill_stream *s = &input->values;
    *input = (cli_input){.options = options, .missing = missing, .reading = reading};
    if (options->merging) return;
    open_files(input);
    if (options->shards) rill_shard(s, options->shard, options->shards);
    cli_ranks_shard(s, options->operands, options->operand_count);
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
    if (head && asprintf(&label, "%s%s", head, input->label_tail ? input->label_tail : "") < 0)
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
