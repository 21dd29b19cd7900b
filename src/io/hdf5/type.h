/* The numbers in a stored type. */
#ifndef RILL_IO_HDF5_TYPE_H
#define RILL_IO_HDF5_TYPE_H

#include "io/hdf5/library.h"

/* What a field picks out of each element of a dataset: one value, or an array of them. */
typedef struct rill_h5_array {
    rill_dtype dtype; /* of size 0 if they cannot be read */
    uint64_t record;  /* the bytes of an element */
    uint64_t offset;
    uint32_t rank;
    uint64_t length[H5S_MAX_RANK];
    uint64_t stride[H5S_MAX_RANK];
} rill_h5_array;

typedef struct rill_h5_member {
    rill_h5_array values;
    rill_kind kind;       /* RILL_RECORD unless they are numbers */
    const char *contents; /* otherwise */
    bool characters;
    bool verbatim; /* the stored bytes are as `values` says */
    hid_t stored;  /* the type of one value in the file */
    hid_t value;   /* and as it is read */
    hid_t memory;  /* the type that reads the whole array */
} rill_h5_member;

/* `field` may be null. Close the member even after a failure. */
rill_status rill_h5_member_open(hid_t data, const char *field, rill_h5_member *out);
void rill_h5_member_close(const rill_h5_member *member);

/* Fails, with what the member holds in place of numbers. */
rill_status rill_h5_member_refuse(const rill_h5_member *member);

/* Adds the dotted names of the numbers in a compound type, and sets *others if it has more members.
 * False if there is no memory. */
bool rill_h5_fields(hid_t type, rill_probe *probe, rill_names *out, bool *others);

/* The kind nearest to a type, or RILL_RECORD if that is not of real numbers. */
rill_kind rill_h5_kind(hid_t type);
hid_t rill_h5_native(rill_kind kind);
rill_dtype rill_h5_dtype(rill_kind kind);

#endif
