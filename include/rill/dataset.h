/* Files of any format: what they hold, and their datasets as sources. <rill/file.h>, <rill/hdf5.h>
 * and <rill/netcdf.h> are short ways to call this, and the first says how such streams fail.
 *
 * rill makes its calls to libhdf5 and libnetcdf one at a time, so any build of them will do. */
#ifndef RILL_DATASET_H
#define RILL_DATASET_H

#include <rill/file.h>

RILL_BEGIN_DECLS

/* A reader of one file format. It is static. */
typedef struct rill_format rill_format;

/* NumPy's .npy. The others are rill_hdf5_format and rill_netcdf_format. */
RILL_API const rill_format *rill_npy_format(void);

/* A `name` with text, or with `count` `values` of a numeric `kind`. Other types are left out. */
typedef struct rill_attribute {
    const char *name;
    const char *text; /* null for numbers. Several strings are joined by spaces */
    const void *values;
    size_t count;
    rill_kind kind;
} rill_attribute;

/* An axis of a dataset, with `length` indexes. */
typedef struct rill_dimension {
    const char *name;       /* null if it has none */
    const char *coordinate; /* the dataset that holds its coordinates, or null */
    uint64_t length;
    uint64_t chunk_length; /* along it; 0 unless the dataset is stored in chunks */
    bool unlimited;        /* the file may grow along it */
} rill_dimension;

/* One array of a file: a netCDF variable, an HDF5 dataset, or all of a .npy or raw file. It belongs
 * to its catalog, and may gain members at its end. */
typedef struct rill_dataset {
    const char *name;     /* its path, with no leading slash; "" if the format has no names */
    rill_kind stored;     /* RILL_RECORD unless it holds numbers that rill can read */
    rill_kind decoded;    /* the same, once the CF attributes have applied */
    const char *contents; /* otherwise what it holds, such as "strings" or "records" */
    size_t rank;
    const rill_dimension *dimensions; /* `rank` of them, in C order */
    size_t attribute_count;
    const rill_attribute *attributes; /* `attribute_count` of them */
    size_t field_count; /* of records: the dotted names of the members that are numbers */
    const char *const *fields;
    bool has_other_fields; /* its records have members that `fields` leaves out */
} rill_dataset;

/* An open file, for one thread at a time. All that it returns lasts until it is closed. */
typedef struct rill_catalog rill_catalog;

/* The CF attributes that were applied. */
enum {
    RILL_CF_UNSIGNED = 1 << 0, /* _Unsigned, or bytes whose valid range says so */
    RILL_CF_FILL = 1 << 1,     /* _FillValue or missing_value */
    RILL_CF_RANGE = 1 << 2,    /* valid_range, valid_min or valid_max */
    RILL_CF_SCALE = 1 << 3,    /* scale_factor or add_offset */
    RILL_CF_UNUSABLE = 1 << 4  /* one was passed over: it is text, or has the wrong length */
};

/* Which dataset of each file to read, and how. */
typedef struct rill_dataset_options {
    size_t struct_size; /* sizeof(rill_dataset_options) */
    /* The formats to try, in order and up to a null; netCDF's goes before HDF5's. Null stands for
     * .npy alone. With a dtype the files are raw instead. */
    const rill_format *const *formats;
    const char *dtype; /* as in rill_file_options, and so are `field` and `slice` */
    uint64_t offset;   /* the bytes before a raw file's first value */
    /* It may be null if each file has one dataset, apart from coordinates, their bounds and grid
     * mappings. */
    const char *dataset;
    const char *field;
    const char *slice;
    bool raw;         /* leaves the CF attributes, and netCDF's default fills, unapplied */
    bool skip_absent; /* a file that lacks the named dataset is empty, unless all lack it */
    bool renumber;    /* positions count in the slices, and not in the whole datasets */
    bool characters;  /* netCDF's characters stream as u8 */
    /* For a share of a longer list of files: a type that the elements' must hold too, and the
     * position at which the first file starts. */
    rill_kind least_kind;
    uint64_t first_position;
    uint32_t *applied; /* optional: set now to the RILL_CF_ flags of all the files */
    uint64_t *dropped; /* optional: counts the masked integers, as rill_count_dropped does */
    /* Optional. Called now for each file in turn, while it is open. The dataset is null if it is
     * skipped. A failure, with a message from rill_fail, is the stream's. */
    rill_status (*visit)(void *context, size_t file, rill_catalog *catalog,
                         const rill_dataset *dataset);
    void *context;
} rill_dataset_options;

/* The elements of a dataset in each of n >= 1 files, in C order, with positions that are flat
 * indexes into the whole datasets and run on. `options` may be null, and no string is kept.
 *
 * With a scale or an offset a file's elements are doubles, and otherwise they keep their type.
 * Files of different types stream as in rill_of_files. A masked element is NaN in a stream of
 * floats, and is dropped from one of integers. Once that has happened on a side of a zip, the zip
 * fails with RILL_ERR_ARGUMENT unless all its pairs are of equal positions. A side that is itself a
 * zip has the positions of its own sides for this. One that has numbered its elements afresh, as a
 * scan does, always fails, unless it sorted them. */
RILL_API rill_stream rill_of_datasets(const char *const *paths, size_t n,
                                      const rill_dataset_options *options);

/* The same for a dataset whose catalog is open, though it need not stay so. The options that choose
 * a file's format, dataset or field, and `visit`, have no effect. */
RILL_API rill_stream rill_of_dataset(const rill_dataset *dataset,
                                     const rill_dataset_options *options);

/* Of the options, which may be null, this takes `formats`, `dtype` and `offset`. *out is the
 * caller's to close, and is null after a failure. All messages of a catalog name its file. */
RILL_API rill_status rill_catalog_open(const char *path, const rill_dataset_options *options,
                                       rill_catalog **out);

/* Harmless on null. */
RILL_API void rill_catalog_close(rill_catalog *catalog);

/* "npy", "raw", "HDF5" or "netCDF". The text is static. Null for null. */
RILL_API const char *rill_catalog_format_name(const rill_catalog *catalog);

/* All its datasets, in all groups. */
RILL_API rill_status rill_catalog_list(rill_catalog *catalog, const rill_dataset *const **out,
                                       size_t *count);

/* Sets *out to the dataset of that name, or to null if there is none. With a null name it is the
 * file's only one, as for the option `dataset`, or else RILL_ERR_TYPE. With a field, it is that
 * member of the records, whose own dimensions come last. */
RILL_API rill_status rill_catalog_find(rill_catalog *catalog, const char *name, const char *field,
                                       const rill_dataset **out);

/* The attributes of the file as a whole. */
RILL_API rill_status rill_catalog_attributes(rill_catalog *catalog, const rill_attribute **out,
                                             size_t *count);

/* Null if it has none of that name, or for a null argument. */
RILL_API const rill_attribute *rill_dataset_attribute(const rill_dataset *dataset,
                                                      const char *name);

/* The lock that rill holds while it is in libhdf5 or libnetcdf. Unless those are thread-safe, hold
 * it around your own calls to them while another thread may be in rill. Call no function of rill's
 * for files meanwhile. */
RILL_API void rill_lock_formats(void);
RILL_API void rill_unlock_formats(void);

RILL_END_DECLS

#endif
