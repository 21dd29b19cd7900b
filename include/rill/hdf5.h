/* HDF5 and netCDF-4 datasets as sources. Link with librill-hdf5; <rill.h> does not include this.
 *
 * rill makes its calls to libhdf5 one at a time, so any build of it will do. Unless that is
 * thread-safe, hold rill_lock_formats around your own while such a stream is made or run. */
#ifndef RILL_HDF5_H
#define RILL_HDF5_H

#include <rill/dataset.h>

RILL_BEGIN_DECLS

/* For the `formats` of <rill/dataset.h>. Its name is "HDF5". */
RILL_API const rill_format *rill_hdf5_format(void);

/* What rill_of_hdf5 reads of each file. */
typedef struct rill_hdf5_options {
    size_t struct_size;  /* sizeof(rill_hdf5_options) */
    const char *dataset; /* its path; may be null if each file has one, apart from coordinates */
    const char *field;   /* of a compound type; dots reach into nested ones */
    const char *slice;   /* as in rill_file_options */
    bool raw;            /* leaves the CF attributes unapplied */
    uint32_t *applied;   /* optional: set now to the RILL_CF_ flags of all the files */
    uint64_t *dropped;   /* optional: counts the masked integers, as rill_count_dropped does */
} rill_hdf5_options;

/* The elements of a dataset in each of n >= 1 files, in C order, with positions that are flat
 * indexes into the whole datasets and run on. `options` may be null, and no string is kept.
 *
 * With a scale or an offset the elements are doubles. Otherwise they keep their type, or take one
 * that holds those of all the files. A masked float becomes NaN, and a masked integer is dropped.
 *
 * The stream carries any failure, with a message that names the file: RILL_ERR_IO, RILL_ERR_FORMAT,
 * RILL_ERR_TYPE if the dataset or field is missing, not named or not of numbers, and
 * RILL_ERR_ARGUMENT for a slice that does not fit. */
RILL_API rill_stream rill_of_hdf5(const char *const *paths, size_t n,
                                  const rill_hdf5_options *options);

/* Whether the path names a regular file that libhdf5 takes for its own. False for null. */
RILL_API bool rill_is_hdf5(const char *path);

RILL_END_DECLS

#endif
