/* The 'descr' of a .npy header: the type of one item, and the wanted field within it. */
#ifndef RILL_IO_NPY_DESCR_H
#define RILL_IO_NPY_DESCR_H

#include "io/dtype.h"
#include "io/literal.h"

/* Hears the dotted name of each field of numbers. */
typedef struct rill_field_lister {
    void (*add)(void *context, const char *name, size_t length); /* may be null */
    void *context;
} rill_field_lister;

typedef struct rill_descr {
    rill_field_lister lister;
    uint64_t item_size;
    bool structured;
    bool others;  /* some field holds no numbers, and is not padding */
    bool pickled; /* some part of an item is a Python object */
    /* How many fields without fields of their own have the wanted name. With no name wanted, a
     * plain type counts as one. The next three describe it, if there is exactly one. */
    uint32_t matches;
    rill_dtype dtype;
    uint64_t offset; /* within an item */
    rill_axes axes;  /* of the subarrays that it is in */
    uint64_t numeric_fields;
    uint64_t listed_fields; /* how many of them have room in `list` */
    char list[2048];
} rill_descr;

/* Reads the value of 'descr' into an `out` that is zeroed but for its lister. `field` may be null.
 */
void rill_descr_parse(rill_literal *in, const char *field, rill_descr *out);

/* Fails, saying why, unless the descr names exactly one thing that rill can stream. */
rill_status rill_descr_check(const rill_descr *descr, const char *field);

/* Puts the extents of `shape` before `axes`, as a packed array of items of `size` bytes. Returns
 * the size of that array, which stops at UINT64_MAX. `axes` may be null. */
uint64_t rill_descr_repeat(rill_literal *in, rill_axes *shape, bool fortran, uint64_t size,
                           rill_axes *axes);

#endif
