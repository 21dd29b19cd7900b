/* What is asked of `rill reduce`. */
#ifndef RILL_CLI_REDUCE_JOB_H
#define RILL_CLI_REDUCE_JOB_H

#include "cli/reduce/field.h"
#include "tool/options.h"

typedef enum reduce_op {
    REDUCE_MEAN,
    REDUCE_SUM,
    REDUCE_MIN,
    REDUCE_MAX,
    REDUCE_COUNT,
    REDUCE_VARIANCE,
    REDUCE_STDDEV
} reduce_op;

typedef struct reduce_job {
    const cli_options *options;
    reduce_arena arena;
    const char *weights_path; /* null if they are in the input */
    const char *weights_name; /* null without weights, or for a file's only variable */
    /* The rest is saved with a part. */
    reduce_op op;
    bool weighted;
    uint32_t axes;  /* those that are reduced, a bit each */
    rill_kind kind; /* of the input */
    reduce_field field;
} reduce_job;

/* Takes --op and --weights. Returns CLI_SUCCESS, or says what is wrong. */
int reduce_job_parse(reduce_job *job);

/* The axes of a field that --over names. */
rill_status reduce_find_axes(const reduce_job *job, const reduce_field *field, uint32_t *out);

const char *reduce_op_name(reduce_op op);

/* The number of cells in the result, or UINT64_MAX if that is less. */
uint64_t reduce_cells(const reduce_job *job);

#endif
