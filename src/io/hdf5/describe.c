#include "io/hdf5/describe.h"

#include "base/arith.h"
#include "io/hdf5/attribute.h"
#include "io/hdf5/type.h"

#include <stdio.h>
#include <sys/stat.h>

/* For a link that exists and did not open.   */
static rill_status explain_link(hid_t file, const char *name) {
    const rill_status damage = rill_h5_fail(RILL_ERR_FORMAT, "is damaged");
    H5L_info_t link;
    char value[4096];
    const char *path = NULL;
    const char *object = NULL;
    if (H5Lget_info(file, name, &link, H5P_DEFAULT) < 0 || link.type == H5L_TYPE_HARD ||
        link.u.val_size > sizeof value ||
        H5Lget_val(file, name, value, sizeof value, H5P_DEFAULT) < 0)
        return damage;
    if (link.type == H5L_TYPE_SOFT)
        return rill_fail(RILL_ERR_TYPE,
                         "has no dataset '%s': it links to '%s', which cannot be opened", name,
                         value);
    if (H5Lunpack_elink_val(value, link.u.val_size, NULL, &path, &object) < 0) return damage;
    return rill_fail(RILL_ERR_IO, "'%s' links to '%s' in %s, which cannot be opened as a dataset",
                     name, object, path);
}

/* Leaves *out negative if there is none. It goes a link at a time, so that a dataset which is out
 * of reach is not taken for absent. */
static rill_status open_variable(hid_t file, char *path, hid_t *out) {
    *out = H5I_INVALID_HID;
    H5I_type_t type = H5I_GROUP;
    rill_status status = RILL_OK;
    for (char *end = path; type == H5I_GROUP && *end;) {
        end += 1 + strcspn(end + 1, "/");
        const char next = *end;
        *end = '\0';
        const htri_t exists = strcmp(path, ".") ? H5Lexists(file, path, H5P_DEFAULT) : 1;
        const hid_t id = exists > 0 ? H5Oopen(file, path, H5P_DEFAULT) : H5I_INVALID_HID;
        if (exists && id < 0) status = explain_link(file, path);
        *end = next;
        type = id < 0 ? H5I_BADID : H5Iget_type(id);
        if (type == H5I_DATASET && !next && !rill_h5_only_stands_in(id))
            *out = id;
        else if (id >= 0)
            (void)H5Oclose(id);
    }
    return status;
}

static rill_status find(const rill_h5_file *f, const char *name, rill_h5_own *own, hid_t *out) {
    const size_t room = strlen(name) + sizeof RILL_H5_NAMESAKE;
    char *const path = f->probe->take(f->probe, room, 1);
    if (!path) return RILL_ERR_NO_MEMORY;
    own->path = memcpy(path, name, strlen(name) + 1);
    const rill_status status = open_variable(f->id, path, out);
    if (status || *out >= 0) return status;
    const char *const slash = strrchr(name, '/');
    const size_t group = slash ? (size_t)(slash + 1 - name) : 0;
    (void)snprintf(path + group, room - group, RILL_H5_NAMESAKE "%s", name + group);
    return open_variable(f->id, path, out);
}

void rill_h5_default_fill(rill_kind kind, hid_t value, void *out) {
    static const union {
        int64_t i;
        uint64_t u;
        double f;
    } fills[] = {[RILL_I8] = {-INT8_MAX},       [RILL_I16] = {-INT16_MAX},
                 [RILL_I32] = {-INT32_MAX},     [RILL_I64] = {-INT64_MAX + 1},
                 [RILL_U8] = {UINT8_MAX},       [RILL_U16] = {UINT16_MAX},
                 [RILL_U32] = {UINT32_MAX},     [RILL_U64] = {.u = UINT64_MAX - 1},
                 [RILL_F32] = {.f = 0x1.ep122}, [RILL_F64] = {.f = 0x1.ep122}};
    const rill_kind widest = kind >= RILL_F32 ? RILL_F64 : kind >= RILL_U8 ? RILL_U64 : RILL_I64;
    memcpy(out, &fills[kind], sizeof *fills);
    (void)H5Tconvert(rill_h5_native(widest), value, 1, out, NULL, H5P_DEFAULT);
}

/* The first versions of libnetcdf could leave no mark but this: they kept the order of attributes,
 * and gave libhdf5 their default fill. */
static bool made_as_by_netcdf(hid_t data, const rill_h5_member *m) {
    if (m->kind == RILL_RECORD) return false;
    uint64_t fill = 0;
    uint64_t usual = 0;
    unsigned order = 0;
    const hid_t creation = H5Dget_create_plist(data);
    const bool known = H5Pget_attr_creation_order(creation, &order) >= 0 && order &&
                       H5Pget_fill_value(creation, m->value, &fill) >= 0;
    (void)H5Pclose(creation);
    rill_h5_default_fill(m->kind, m->value, &usual);
    return known && !memcmp(&fill, &usual, m->values.dtype.size);
}

static bool is_elsewhere(hid_t home, const rill_h5_file *f) {
    char own[4096] = "";
    struct stat a;
    struct stat b;
    return H5Fget_name(home, own, sizeof own) < 0 || stat(own, &a) != 0 ||
           fstat(f->probe->fd, &b) != 0 || a.st_dev != b.st_dev || a.st_ino != b.st_ino;
}

/* Also decides whether it is a netCDF variable. */
static rill_status name_dimensions(rill_h5_file *f, hid_t data, const rill_h5_member *m,
                                   rill_dimension *dimensions, size_t rank, rill_entry *out) {
    rill_h5_own *const own = out->own;
    const hid_t home = H5Iget_file_id(data);
    own->elsewhere = is_elsewhere(home, f);
    rill_h5_inventory other = {0};
    rill_h5_inventory *const inventory = own->elsewhere ? &other : &f->inventory;
    const bool scaled = rill_h5_has_scales(data);
    const bool marked = rill_h5_is_netcdf(inventory, home, f->probe);
    const rill_status status = scaled ? rill_h5_inventory_take(inventory, home, f->probe) : RILL_OK;
    (void)H5Fclose(home);
    if (status) return status;
    own->netcdf = marked || (scaled && inventory->netcdf) ||
                  ((scaled || !rank) && made_as_by_netcdf(data, m));
    out->default_fill = own->netcdf && H5Tget_class(m->stored) != H5T_ENUM;
    if (scaled) rill_h5_inventory_name(inventory, data, own->netcdf, dimensions, rank);
    for (size_t k = 0; k < rank; k++) {
        if (own->elsewhere) dimensions[k].coordinate = NULL;
        if (dimensions[k].unlimited && own->netcdf && inventory->damaged)
            return rill_fail(RILL_ERR_FORMAT, "is damaged: its datasets cannot be listed");
    }
    return RILL_OK;
}

/* MATLAB stores the size of an empty array in place of its values. Like all its shapes, that is
 * the reverse of HDF5's. Returns the rank, or 0 if this is no such array. */
static int shape_if_empty(hid_t data, hid_t space, hsize_t *shape) {
    int empty = 0;
    if (!rill_h5_values(data, "MATLAB_empty", H5T_NATIVE_INT, 1, &empty) || !empty) return 0;
    hsize_t size[H5S_MAX_RANK];
    const hssize_t n = H5Sget_simple_extent_npoints(space);
    bool none = false;
    if (n <= H5S_MAX_RANK &&
        H5Dread(data, H5T_NATIVE_HSIZE, H5S_ALL, H5S_ALL, H5P_DEFAULT, size) >= 0)
        for (hssize_t k = 0; k < n; k++) none |= !(shape[k] = size[n - 1 - k]);
    if (!none) shape[0] = 0;
    return none ? (int)n : 1;
}

static rill_kind matlab_kind(hid_t data) {
    static const char *const classes[] = {"int8",   "int16",  "int32",  "int64", "uint8",
                                          "uint16", "uint32", "uint64", "single"};
    for (size_t i = 0; i < RILL_LENGTH(classes); i++)
        if (rill_h5_says(data, "MATLAB_class", classes[i])) return (rill_kind)(RILL_I8 + i);
    return rill_h5_says(data, "MATLAB_class", "logical") ? RILL_U8 : RILL_F64;
}

/* A dataset with no dataspace has one dimension, of length 0. */
static rill_status measure(rill_h5_file *f, hid_t data, const rill_h5_member *m, rill_entry *out) {
    hsize_t shape[H5S_MAX_RANK] = {0};
    hsize_t most[H5S_MAX_RANK] = {0};
    const hid_t space = H5Dget_space(data);
    int found = shape_if_empty(data, space, shape);
    if (found && m->kind != RILL_RECORD) out->dataset.stored = matlab_kind(data);
    if (!found) found = H5Sget_simple_extent_dims(space, shape, most);
    if (H5Sget_simple_extent_type(space) == H5S_NULL) found = 1;
    (void)H5Sclose(space);
    if (found < 0) return rill_fail(RILL_ERR_FORMAT, "has a damaged dataspace");
    const size_t rank = (size_t)found;
    rill_dimension *const d = f->probe->take(f->probe, rank + m->values.rank, sizeof *d);
    if (!d) return RILL_ERR_NO_MEMORY;
    hsize_t chunk[H5S_MAX_RANK] = {0};
    const hid_t creation = H5Dget_create_plist(data);
    const bool chunked =
        H5Pget_layout(creation) == H5D_CHUNKED && H5Pget_chunk(creation, found, chunk) == found;
    (void)H5Pclose(creation);
    for (size_t k = 0; k < rank; k++)
        d[k] = (rill_dimension){.length = shape[k],
                                .chunk_length = chunked ? chunk[k] : 0,
                                .unlimited = most[k] == H5S_UNLIMITED};
    for (size_t k = 0; k < m->values.rank; k++)
        d[rank + k] = (rill_dimension){.length = m->values.length[k],
                                       .chunk_length = chunked ? m->values.length[k] : 0};
    out->dataset.rank = rank + m->values.rank;
    out->dataset.dimensions = d;
    return name_dimensions(f, data, m, d, rank, out);
}

static rill_status describe_member(rill_h5_file *f, hid_t data, const rill_h5_member *m,
                                   rill_entry *out) {
    rill_dataset *const d = &out->dataset;
    rill_names fields = {0};
    if (m->kind == RILL_RECORD &&
        !rill_h5_fields(m->stored, f->probe, &fields, &d->has_other_fields))
        return RILL_ERR_NO_MEMORY;
    d->stored = m->kind;
    d->contents = m->contents;
    d->field_count = fields.count;
    d->fields = fields.names;
    out->characters = m->characters;
    const rill_status status = measure(f, data, m, out);
    return status ? status
                  : rill_h5_attributes(data, f->probe, &d->attributes, &d->attribute_count);
}

rill_status rill_h5_describe(rill_h5_file *file, const char *name, const char *field,
                             rill_entry *out) {
    rill_probe *const probe = file->probe;
    name += strspn(name, "/");
    rill_h5_own *const own = out->own = probe->take(probe, 1, sizeof *own);
    if (!own || (field && !(own->field = rill_probe_text(probe, field, strlen(field)))))
        return RILL_ERR_NO_MEMORY;
    hid_t data = H5I_INVALID_HID;
    rill_status status = find(file, name, own, &data);
    if (data < 0) return status;
    rill_h5_member member;
    status = rill_h5_member_open(data, field, &member);
    if (!status) status = describe_member(file, data, &member, out);
    rill_h5_member_close(&member);
    (void)H5Dclose(data);
    if (status) return status;
    out->dataset.name = rill_probe_text(probe, name, strlen(name));
    return out->dataset.name ? RILL_OK : RILL_ERR_NO_MEMORY;
}
