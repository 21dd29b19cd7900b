/* HDF5 and netCDF-4 input, in a build with librill-hdf5 or without. */
#ifndef RILL_CLI_DATASET_H
#define RILL_CLI_DATASET_H

#include "cli/options.h"

/* If the options are for such files, opens them and returns true. *masked counts dropped integers.
 */
bool cli_dataset_open(const cli_options *options, uint64_t *masked, rill_stream *out);

#endif
