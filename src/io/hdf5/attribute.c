#include "io/hdf5/attribute.h"

#include <stdint.h>
#include <string.h>
#include <strings.h>

typedef struct attribute {
    hid_t id;
    hid_t type;
    hssize_t count;
} attribute;

static bool open_attribute(hid_t object, const char *name, attribute *a) {
    if (H5Aexists(object, name) <= 0) return false;
    a->id = H5Aopen(object, name, H5P_DEFAULT);
    a->type = H5Aget_type(a->id);
    const hid_t space = H5Aget_space(a->id);
    a->count = H5Sget_simple_extent_npoints(space);
    (void)H5Sclose(space);
    return true;
}

static void close_attribute(const attribute *a) {
    (void)H5Tclose(a->type);
    (void)H5Aclose(a->id);
}

rill_h5_numbers rill_h5_numbers_of(hid_t object, const char *name) {
    attribute a;
    rill_h5_numbers out = {.exists = open_attribute(object, name, &a)};
    if (!out.exists) return out;
    union {
        double f;
        int64_t i;
        uint64_t u;
    } read[RILL_H5_MOST_NUMBERS];
    const H5T_class_t class = H5Tget_class(a.type);
    out.floating = class == H5T_FLOAT;
    const bool is_signed = !out.floating && H5Tget_sign(a.type) == H5T_SGN_2;
    const hid_t integer = is_signed ? H5T_NATIVE_INT64 : H5T_NATIVE_UINT64;
    if ((out.floating || class == H5T_INTEGER || class == H5T_ENUM) && a.count > 0 &&
        a.count <= RILL_H5_MOST_NUMBERS &&
        H5Aread(a.id, out.floating ? H5T_NATIVE_DOUBLE : integer, read) >= 0)
        out.count = (size_t)a.count;
    for (size_t k = 0; k < out.count; k++)
        out.values[k] = out.floating ? (long double)read[k].f
                        : is_signed  ? (long double)read[k].i
                                     : (long double)read[k].u;
    close_attribute(&a);
    return out;
}

bool rill_h5_says(hid_t object, const char *name, const char *start) {
    attribute a;
    if (!open_attribute(object, name, &a)) return false;
    const bool single = H5Tget_class(a.type) == H5T_STRING && a.count == 1;
    char fixed[256] = "";
    char *variable = NULL;
    if (single && H5Tis_variable_str(a.type) > 0)
        (void)H5Aread(a.id, a.type, &variable);
    else if (single && H5Tget_size(a.type) < sizeof fixed)
        (void)H5Aread(a.id, a.type, fixed);
    const bool yes = !strncasecmp(variable ? variable : fixed, start, strlen(start));
    (void)H5free_memory(variable);
    close_attribute(&a);
    return yes;
}
