/* The contract of a file format. A format says what a file holds and where its values lie. Slices,
 * joins, CF attributes, types, tiles and threads are dealt with above it.
 *
 * A format may be in a library of its own, so it calls only the public API and what is inline here.
 * Its messages read on from the file's name. */
#ifndef RILL_IO_FORMAT_H
#define RILL_IO_FORMAT_H

#include "io/dtype.h"
#include "io/stamp.h"

#include <rill/dataset.h>
#include <rill/slice.h>

#include <string.h>

enum {
    RILL_MOST_DIMENSIONS = RILL_NPY_MAX_DIMENSIONS,
    /* Enough to find HDF5's signature behind a user block of up to 4 KiB. */
    RILL_SIGNATURE_BYTES = 4096 + 8
};

/* A regular file that is open for reading, as long as its catalog is. */
typedef struct rill_probe {
    const char *path;
    int fd;
    rill_stamp stamp;
    /* Zeroed memory that lasts as long as the probe, or null with the message set. */
    void *(*take)(struct rill_probe *probe, size_t count, size_t size);
    size_t length; /* of `start` */
    uint8_t start[RILL_SIGNATURE_BYTES];
} rill_probe;

static inline char *rill_probe_text(rill_probe *probe, const char *text, size_t length) {
    char *const copy = probe->take(probe, length + 1, 1);
    return copy ? memcpy(copy, text, length) : NULL;
}

/* A list that starts zeroed, and grows in a probe's memory. */
typedef struct rill_names {
    const char **names;
    size_t count;
    size_t room;
} rill_names;

/* Adds a copy. False if there is no memory. */
static inline bool rill_names_add(rill_names *list, rill_probe *probe, const char *name,
                                  size_t length) {
    if (list->count == list->room) {
        const char **const more = probe->take(probe, 2 * list->room + 8, sizeof *more);
        if (!more) return false;
        if (list->count) memcpy(more, list->names, list->count * sizeof *more);
        *list = (rill_names){more, list->count, 2 * list->room + 8};
    }
    list->names[list->count] = rill_probe_text(probe, name, length);
    return list->names[list->count++];
}

/* A dataset, and what only the format knows of it. The format leaves `decoded` alone. */
typedef struct rill_entry {
    rill_dataset dataset;
    bool default_fill; /* without a _FillValue, netCDF's default for its type is masked */
    bool characters;   /* of one byte each, and so it can be located though it holds no numbers */
    void *own;         /* the format's */
    rill_catalog *catalog; /* set for the format */
} rill_entry;

/* How values are read that do not simply lie in the file. Each worker has a handle of its own, and
 * all may be in these functions at once. */
typedef struct rill_chunk_ops {
    /* `fd` is the file, which stays open until the handle is closed. */
    rill_status (*open)(const char *path, int fd, const void *locator, void **handle);
    /* Writes all of a box, whose steps are positive, in C order. A scalar has one axis here. */
    rill_status (*read)(void *handle, const rill_slice_range *box, void *out);
    void (*close)(void *handle); /* not called if `open` failed */
} rill_chunk_ops;

/* Where a dataset's values are. */
typedef struct rill_storage {
    rill_dtype dtype;
    bool in_flux; /* this process is writing the file, so its stamp may change */
    /* If this is null, the values are all in the file, the first at `offset`. */
    const rill_chunk_ops *ops;
    uint64_t offset;
    uint64_t stride[RILL_MOST_DIMENSIONS]; /* in bytes */
    /* Otherwise. */
    const void *locator; /* bytes without pointers, copied for `open` */
    size_t locator_size;
} rill_storage;

/* Results arrive zeroed, and what they point to is static or in the probe's memory. */
struct rill_format {
    const char *name;
    /* Leaves *file null if the file is of another format. */
    rill_status (*open)(rill_probe *probe, void **file);
    void (*close)(void *file); /* optional; not called if `open` failed */
    rill_status (*list)(void *file, rill_names *out);
    /* Leaves the dataset's name null if there is none by this one. `field` may be null. Contents
     * that cannot be streamed are no failure yet, but a field that is not there is. */
    rill_status (*describe)(void *file, const char *name, const char *field, rill_entry *out);
    /* Fails unless the entry holds numbers or characters, and all of them can be had. */
    rill_status (*locate)(void *file, const rill_entry *entry, rill_storage *out);
    rill_status (*attributes)(void *file, const rill_attribute **out, size_t *count); /* optional */
};

#endif
