#include "cli/dataset.h"

#ifdef HAVE_HDF5

#include <rill/hdf5.h>

#include <stdio.h>

static void tell_once(uint32_t applied) {
    static bool told;
    if (told) return;
    told = true;
    if (applied & RILL_CF_UNUSABLE)
        (void)fputs("rill: passed over a CF attribute that is text or has the wrong length\n",
                    stderr);
    if (!(applied & ~(uint32_t)RILL_CF_UNUSABLE)) return;
    (void)fprintf(
        stderr,
        "rill: applied the CF attributes for%s%s%s%s; --no-decode reads the stored values\n",
        applied & RILL_CF_UNSIGNED ? " [unsigned]" : "",
        applied & RILL_CF_FILL ? " [fill value]" : "",
        applied & RILL_CF_RANGE ? " [valid range]" : "",
        applied & RILL_CF_SCALE ? " [scale and offset]" : "");
}

bool cli_dataset_open(const cli_options *options, uint64_t *masked, rill_stream *out) {
    if (options->file.dtype || !rill_is_hdf5(options->operands[0])) return false;
    uint32_t applied = 0;
    const rill_hdf5_options hdf5 = {.struct_size = sizeof hdf5,
                                    .dataset = options->dataset,
                                    .field = options->file.field,
                                    .slice = options->file.slice,
                                    .raw = options->no_decode,
                                    .applied = &applied,
                                    .dropped = masked};
    *out = rill_of_hdf5(options->operands, options->operand_count, &hdf5);
    if (rill_stream_type(out).size) tell_once(applied);
    return true;
}

#else

bool cli_dataset_open(const cli_options *options, uint64_t *masked, rill_stream *out) {
    (void)options, (void)masked, (void)out;
    return false;
}

#endif
