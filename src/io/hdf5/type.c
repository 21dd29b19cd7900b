#include "io/hdf5/type.h"

#include <stdio.h>

enum { LONGEST_FIELD = 1024 };

rill_kind rill_h5_kind(hid_t type) {
    const H5T_class_t class = H5Tget_class(type);
    const size_t size = H5Tget_size(type);
    if (class == H5T_FLOAT) return size > 4 ? RILL_F64 : RILL_F32;
    if (class != H5T_INTEGER && class != H5T_ENUM) return RILL_RECORD;
    const int width = size > 4 ? 3 : size > 2 ? 2 : size > 1;
    return (rill_kind)((H5Tget_sign(type) == H5T_SGN_2 ? RILL_I8 : RILL_U8) + width);
}

hid_t rill_h5_native(rill_kind kind) {
    const hid_t natives[] = {H5I_INVALID_HID,   H5T_NATIVE_INT8,   H5T_NATIVE_INT16,
                             H5T_NATIVE_INT32,  H5T_NATIVE_INT64,  H5T_NATIVE_UINT8,
                             H5T_NATIVE_UINT16, H5T_NATIVE_UINT32, H5T_NATIVE_UINT64,
                             H5T_NATIVE_FLOAT,  H5T_NATIVE_DOUBLE};
    return natives[kind];
}

rill_dtype rill_h5_dtype(rill_kind kind) {
    return (rill_dtype){.size = rill_numeric_type(kind).size,
                        .letter = "iuf"[(kind >= RILL_U8) + (kind >= RILL_F32)]};
}

static rill_kind readable_kind(hid_t type) {
    return H5Tget_size(type) > 8 ? RILL_RECORD : rill_h5_kind(type);
}

/* Numbers of a standard type keep their byte order, and libhdf5 converts the others. */
static void take_number(rill_h5_member *m) {
    const H5T_order_t own = H5Tget_order(H5T_NATIVE_INT);
    const hid_t base =
        H5Tget_class(m->stored) == H5T_ENUM ? H5Tget_super(m->stored) : H5Tcopy(m->stored);
    const H5T_order_t order = H5Tget_order(base);
    m->value = H5Tcopy(rill_h5_native(m->kind));
    (void)H5Tset_order(m->value, order == H5T_ORDER_BE ? order : H5T_ORDER_LE);
    m->verbatim = H5Tequal(m->value, base) > 0;
    if (!m->verbatim) (void)H5Tset_order(m->value, own);
    (void)H5Tclose(base);
    m->values.dtype = rill_h5_dtype(m->kind);
    m->values.dtype.swapped = m->values.dtype.size > 1 && m->verbatim && order != own;
}

static void take_value(hid_t type, rill_h5_member *m) {
    const H5T_class_t class = H5Tget_class(type);
    m->stored = H5Tcopy(type);
    m->kind = readable_kind(type);
    if (m->kind != RILL_RECORD) {
        take_number(m);
        return;
    }
    m->contents = class == H5T_STRING      ? "strings"
                  : class == H5T_COMPOUND  ? "records"
                  : class == H5T_VLEN      ? "lists"
                  : class == H5T_REFERENCE ? "references"
                  : class == H5T_FLOAT     ? "long doubles"
                                           : "untyped bytes";
    if (class != H5T_STRING || H5Tget_size(type) != 1) return;
    m->characters = m->verbatim = true;
    m->value = H5Tcopy(type);
    m->values.dtype = (rill_dtype){.size = 1, .letter = 'u'};
}

/* The member whose name is all of `field`, or all before one of its dots. Sets *rest to what
 * follows. */
static int find_member(hid_t compound, const char *field, const char **rest) {
    int found = -1;
    for (int i = 0; i < H5Tget_nmembers(compound) && (found < 0 || *rest); i++) {
        char *const name = H5Tget_member_name(compound, (unsigned)i);
        const size_t n = name ? strlen(name) : 0;
        if (name && !strncmp(field, name, n) && (!field[n] || field[n] == '.')) {
            found = i;
            *rest = field[n] ? field + n + 1 : NULL;
        }
        (void)H5free_memory(name);
    }
    return found;
}

/* Adds the names to the message. */
static rill_status list_members(hid_t compound) {
    for (int i = 0; i < H5Tget_nmembers(compound) && i < 200; i++) {
        char *const name = H5Tget_member_name(compound, (unsigned)i);
        (void)rill_fail(RILL_ERR_TYPE, "%s%s %s", rill_last_error(), i ? "," : "",
                        name ? name : "?");
        (void)H5free_memory(name);
    }
    return RILL_ERR_TYPE;
}

/* These three leave in m->memory the type that picks the values out of theirs, if there is one. */
static rill_status descend(hid_t type, const char *field, rill_h5_member *m);

static void wrap(rill_h5_member *m, hid_t outer) {
    (void)H5Tclose(m->memory);
    m->memory = outer;
}

static rill_status enter_array(hid_t array, const char *field, rill_h5_member *m) {
    hsize_t lengths[H5S_MAX_RANK];
    const int rank = H5Tget_array_dims2(array, lengths);
    if (rank < 0 || m->values.rank + (uint32_t)rank > H5S_MAX_RANK)
        return rill_fail(RILL_ERR_LIMIT, "has a member of more than %d dimensions", H5S_MAX_RANK);
    const hid_t base = H5Tget_super(array);
    uint64_t stride = H5Tget_size(base);
    for (uint32_t k = (uint32_t)rank; k--; stride *= lengths[k]) {
        m->values.length[m->values.rank + k] = lengths[k];
        m->values.stride[m->values.rank + k] = stride;
    }
    m->values.rank += (uint32_t)rank;
    const rill_status status = stride == H5Tget_size(array)
                                   ? descend(base, field, m)
                                   : rill_fail(RILL_ERR_FORMAT, "has a damaged array type");
    (void)H5Tclose(base);
    if (m->memory >= 0) wrap(m, H5Tarray_create2(m->memory, (unsigned)rank, lengths));
    return status;
}

static rill_status enter_compound(hid_t compound, const char *field, rill_h5_member *m) {
    const char *rest = NULL;
    const int found = find_member(compound, field, &rest);
    if (found < 0) {
        (void)rill_fail(RILL_ERR_TYPE, "has no field '%s'; its fields are:", field);
        return list_members(compound);
    }
    const hid_t type = H5Tget_member_type(compound, (unsigned)found);
    const size_t offset = H5Tget_member_offset(compound, (unsigned)found);
    m->values.offset += offset;
    rill_status status = offset + H5Tget_size(type) <= H5Tget_size(compound)
                             ? descend(type, rest, m)
                             : rill_fail(RILL_ERR_FORMAT, "has a damaged compound type");
    (void)H5Tclose(type);
    if (m->memory < 0) return status;
    char *const name = H5Tget_member_name(compound, (unsigned)found);
    const hid_t outer = H5Tcreate(H5T_COMPOUND, H5Tget_size(m->memory));
    if (H5Tinsert(outer, name, 0, m->memory) < 0) status = rill_h5_no_memory();
    (void)H5free_memory(name);
    wrap(m, outer);
    return status;
}

static rill_status descend(hid_t type, const char *field, rill_h5_member *m) {
    const H5T_class_t class = H5Tget_class(type);
    if (class == H5T_ARRAY) return enter_array(type, field, m);
    if (class == H5T_COMPOUND && field) return enter_compound(type, field, m);
    if (field)
        return rill_fail(RILL_ERR_TYPE, "has no field '%s', as it holds no records there", field);
    take_value(type, m);
    if (m->value >= 0) m->memory = H5Tcopy(m->value);
    return RILL_OK;
}

/* libhdf5 gives a type's sizes as they are in memory, which differ if any part points elsewhere. */
static bool has_pointers(hid_t type) {
    const H5T_class_t class = H5Tget_class(type);
    const int inner_count = class == H5T_COMPOUND ? H5Tget_nmembers(type) : class == H5T_ARRAY;
    bool any = class == H5T_VLEN || class == H5T_REFERENCE || H5Tis_variable_str(type) > 0;
    for (int i = 0; i < inner_count && !any; i++) {
        const hid_t inner =
            class == H5T_ARRAY ? H5Tget_super(type) : H5Tget_member_type(type, (unsigned)i);
        any = has_pointers(inner);
        (void)H5Tclose(inner);
    }
    return any;
}

rill_status rill_h5_member_open(hid_t data, const char *field, rill_h5_member *out) {
    *out = (rill_h5_member){
        .stored = H5I_INVALID_HID, .value = H5I_INVALID_HID, .memory = H5I_INVALID_HID};
    const hid_t type = H5Dget_type(data);
    if (type < 0) return rill_h5_fail(RILL_ERR_FORMAT, "has a damaged type");
    const rill_status status = descend(type, field, out);
    out->values.record = H5Tget_size(type);
    out->verbatim = out->verbatim && !has_pointers(type);
    (void)H5Tclose(type);
    return status;
}

void rill_h5_member_close(const rill_h5_member *member) {
    if (member->stored >= 0) (void)H5Tclose(member->stored);
    if (member->value >= 0) (void)H5Tclose(member->value);
    if (member->memory >= 0) (void)H5Tclose(member->memory);
}

rill_status rill_h5_member_refuse(const rill_h5_member *member) {
    const H5T_class_t class = H5Tget_class(member->stored);
    if (class == H5T_STRING) return rill_fail(RILL_ERR_TYPE, "holds strings, not numbers");
    if (class != H5T_COMPOUND)
        return rill_fail(RILL_ERR_TYPE, "holds something other than real numbers of up to 64 bits");
    (void)rill_fail(RILL_ERR_TYPE, "holds records; name one of their fields:");
    return list_members(member->stored);
}

static bool add_fields(hid_t type, char *name, size_t length, rill_probe *probe, rill_names *out,
                       bool *others) {
    const H5T_class_t class = H5Tget_class(type);
    if (readable_kind(type) != RILL_RECORD) return rill_names_add(out, probe, name, length);
    *others |= length && class != H5T_ARRAY && class != H5T_COMPOUND;
    bool ok = true;
    if (class == H5T_ARRAY) {
        const hid_t base = H5Tget_super(type);
        ok = add_fields(base, name, length, probe, out, others);
        (void)H5Tclose(base);
    }
    for (int i = 0; class == H5T_COMPOUND && i < H5Tget_nmembers(type) && ok; i++) {
        char *const own = H5Tget_member_name(type, (unsigned)i);
        const hid_t inner = H5Tget_member_type(type, (unsigned)i);
        const size_t end = length + (size_t)snprintf(name + length, LONGEST_FIELD - length, "%s%s",
                                                     length ? "." : "", own ? own : "");
        *others |= end >= LONGEST_FIELD;
        if (end < LONGEST_FIELD) ok = add_fields(inner, name, end, probe, out, others);
        (void)H5Tclose(inner);
        (void)H5free_memory(own);
    }
    return ok;
}

bool rill_h5_fields(hid_t type, rill_probe *probe, rill_names *out, bool *others) {
    char name[LONGEST_FIELD] = "";
    return add_fields(type, name, 0, probe, out, others);
}
