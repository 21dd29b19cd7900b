/* Where a result goes. All of these take a collapsed job. */
#ifndef RILL_CLI_REDUCE_WRITE_H
#define RILL_CLI_REDUCE_WRITE_H

#include "cli/reduce/compute.h"

#include <stdio.h>

/* Before any work: whether the output can be written, and would replace no input. Returns
 * CLI_SUCCESS, or says what is wrong. The job need not be collapsed. */
int reduce_check_output(const reduce_job *job);

/* Prints the result, or writes its file. It may change the result. */
rill_status reduce_write(reduce_job *job, reduce_result *result);

/* A format leaves errors of `out` for its caller to find. */
typedef rill_status reduce_format(FILE *out, const reduce_job *job, reduce_result *result);
reduce_format reduce_write_table;
reduce_format reduce_write_json;
reduce_format reduce_write_csv;
reduce_format reduce_write_npy;
reduce_format reduce_write_netcdf;

#endif
