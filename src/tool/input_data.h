/* A command's input, as its opening and its running share it. */
#ifndef RILL_TOOL_INPUT_DATA_H
#define RILL_TOOL_INPUT_DATA_H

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

#endif
