/* The stream that every aggregating command starts from, and the one way to run it. */
#ifndef RILL_TOOL_INPUT_H
#define RILL_TOOL_INPUT_H

#include "tool/files.h"
#include "tool/infinities.h"
#include "tool/notes.h"
#include "tool/options.h"
#include "tool/progress.h"

#include <rill/dataset.h>

/* What a command adds to the reading that its options ask for. */
typedef struct cli_reading {
    /* As in rill_dataset_options, with the number of the operand. Under rill-mpi it may see only
     * this rank's files; see `own_files`. */
    rill_status (*visit)(void *context, size_t file, rill_catalog *catalog,
                         const rill_dataset *dataset);
    void *context;
    /* Optional: set to the list of all files, which --save keeps and a merge restores. It is the
     * caller's to free, and is empty if the parts hold none. */
    cli_files *files;
    bool renumber;
    bool keep_nans; /* they then reach the collector, if --where is absent, and are not counted */
    bool watches_infinities;
    bool one_unit; /* files in different units are a failure, unless --ignore-units is given */
    bool quiet;    /* decoding gets no notice, unless an attribute is passed over */
} cli_reading;

typedef struct cli_input {
    rill_stream values; /* those that the options select; carries any failure to its terminal */
    cli_progress progress;
    const cli_options *options;
    uint64_t *missing;
    uint64_t nans;
    uint64_t masked;
    cli_infinities infinities; /* after cli_input_collect, of all ranks or parts */
    cli_reading reading;
    cli_notes notes;
    const char *label_tail; /* a command may set it, for --save to append to the label */
    /* The ranks have each visited a run of files of their own, in rank order. If false, each has
     * visited all. It is the same on every rank. */
    bool own_files;
} cli_input;

/* Unless `missing` is null, cli_input_collect counts the missing values there, whatever --where
 * says. It and `input` must stay in place until cli_input_finish. */
void cli_input_open(cli_input *input, const cli_options *options, uint64_t *missing);
void cli_input_open_as(cli_input *input, const cli_options *options, uint64_t *missing,
                       cli_reading reading);

/* As cli_notes_add, for a file that other shards or ranks read too. */
rill_status cli_input_note(cli_input *input, const char *path);

/* For an input that may not have been run. It is harmless after cli_input_finish. */
void cli_input_close(cli_input *input);

/* Takes the status of the terminal, closes the input, reports any failure, and returns the exit
 * status. */
int cli_input_finish(cli_input *input, rill_status status);

/* Runs the input into a collector, as rill_collect does, and finishes it. That covers the other
 * ranks, or the saved parts under `rill merge`. Under --save it returns CLI_SAVED, with no result.
 */
int cli_input_collect(cli_input *input, rill_collector *collector, void *result, size_t size);

#endif
