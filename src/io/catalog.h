/* An open file of any format. The messages here read on from its name. */
#ifndef RILL_IO_CATALOG_H
#define RILL_IO_CATALOG_H

#include "io/format.h"

struct rill_catalog {
    rill_probe probe;
    const rill_format *format;
    void *file;
    struct rill_note *notes;  /* what the probe has given out */
    const rill_dataset **all; /* null until they are listed */
    size_t count;
};

/* Copies the caller's options, which may be null, and checks those that choose a format. */
rill_status rill_dataset_options_adopt(rill_dataset_options *copy,
                                       const rill_dataset_options *given);

/* Makes the catalog's probe that of a raw file. */
rill_status rill_raw_open(rill_catalog *catalog, rill_dtype dtype, uint64_t offset);

/* Sets `all`. */
rill_status rill_catalog_describe_all(rill_catalog *catalog);

/* The name of the file's only dataset. */
rill_status rill_catalog_pick(rill_catalog *catalog, const char **name);

/* Fails, and lists the datasets that the file does have. */
rill_status rill_catalog_refuse_absent(rill_catalog *catalog, const char *name);

#endif
