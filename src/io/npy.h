/* The header of a .npy file. These functions see only bytes, any bytes, and allocate nothing. Their
 * messages read on from a file's name. */
#ifndef RILL_IO_NPY_H
#define RILL_IO_NPY_H

#include "io/axes.h"
#include "io/npy_descr.h"

/* The values to stream from one file. */
typedef struct rill_npy_values {
    rill_dtype dtype;
    uint64_t offset;     /* of the first value in the file */
    uint64_t data_bytes; /* of the whole array, other fields included */
    rill_axes axes;      /* in logical order, without steps */
    bool other_fields;   /* than those of numbers */
} rill_npy_values;

bool rill_is_npy(const uint8_t *bytes, size_t n);

/* From the first n bytes of a file, which should be 12 or more, finds where its data starts. */
rill_status rill_npy_header_size(const uint8_t *bytes, size_t n, size_t *out);

/* Parses the first n bytes of a file. `field` may be null. */
rill_status rill_npy_parse(const uint8_t *bytes, size_t n, const char *field, rill_npy_values *out);

/* The same, but without a field the array may hold anything. Records have a zeroed dtype. */
rill_status rill_npy_describe(const uint8_t *bytes, size_t n, const char *field,
                              rill_field_lister lister, rill_npy_values *out);

#endif
