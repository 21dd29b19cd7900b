#include "io/hdf5/attribute.h"

#include "base/arith.h"
#include "io/hdf5/type.h"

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

bool rill_h5_values(hid_t object, const char *name, hid_t type, size_t count, void *out) {
    attribute a;
    if (!open_attribute(object, name, &a)) return false;
    const bool ok = a.count == (hssize_t)count && H5Aread(a.id, type, out) >= 0;
    close_attribute(&a);
    return ok;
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

typedef struct collection {
    rill_probe *probe;
    rill_attribute *all;
    size_t count;
    size_t room;
    bool of_scale;
    rill_status status;
} collection;

static bool is_hidden(const collection *c, const char *name) {
    static const char *const hidden[] = {"_NCProperties", "_Netcdf4Coordinates", "_Netcdf4Dimid",
                                         "_nc3_strict"};
    for (size_t i = 0; i < RILL_LENGTH(hidden); i++)
        if (!strcmp(name, hidden[i])) return true;
    return c->of_scale && (!strcmp(name, "CLASS") || !strcmp(name, "NAME"));
}

/* `strings` are pointers if `size` is 0. Returns the length, and writes to `out` unless null. */
static size_t join(const void *strings, size_t count, size_t size, char *out) {
    size_t length = 0;
    for (size_t i = 0; i < count; i++) {
        const char *const one =
            size ? (const char *)strings + i * size : ((char *const *)strings)[i];
        const size_t n = one ? strnlen(one, size ? size : SIZE_MAX) : 0;
        if (out && i) out[length] = ' ';
        length += i > 0;
        if (out && n) memcpy(out + length, one, n);
        length += n;
    }
    return length;
}

static rill_status read_attribute(const attribute *a, rill_probe *probe, rill_attribute *out) {
    const bool is_text = out->kind == RILL_RECORD;
    const hid_t type = is_text ? a->type : rill_h5_native(out->kind);
    const size_t count = (size_t)a->count;
    void *const values = probe->take(probe, count, H5Tget_size(type));
    if (!values) return RILL_ERR_NO_MEMORY;
    if (count && H5Aread(a->id, type, values) < 0)
        return rill_h5_fail(RILL_ERR_FORMAT, "has a damaged attribute");
    if (!is_text) {
        out->values = values;
        out->count = count;
        return RILL_OK;
    }
    const size_t size = H5Tis_variable_str(type) > 0 ? 0 : H5Tget_size(type);
    char *const text = probe->take(probe, join(values, count, size, NULL) + 1, 1);
    if (text) (void)join(values, count, size, text);
    for (size_t i = 0; i < count && !size; i++) (void)H5free_memory(((char **)values)[i]);
    out->text = text;
    return text ? RILL_OK : RILL_ERR_NO_MEMORY;
}

static herr_t collect(hid_t object, const char *name, const H5A_info_t *info, void *context) {
    (void)info;
    collection *const c = context;
    attribute a;
    if (is_hidden(c, name)) return 0;
    if (c->count == c->room || !open_attribute(object, name, &a)) return -1;
    const rill_kind kind = rill_h5_kind(a.type);
    if (a.count >= 0 && (kind != RILL_RECORD || H5Tget_class(a.type) == H5T_STRING)) {
        rill_attribute *const out = &c->all[c->count++];
        *out = (rill_attribute){rill_probe_text(c->probe, name, strlen(name)), .kind = kind};
        c->status = out->name ? read_attribute(&a, c->probe, out) : RILL_ERR_NO_MEMORY;
    }
    close_attribute(&a);
    return c->status || a.count < 0 ? -1 : 0;
}

static herr_t count_one(hid_t object, const char *name, const H5A_info_t *info, void *count) {
    (void)object, (void)name, (void)info;
    ++*(size_t *)count;
    return 0;
}

rill_status rill_h5_attributes(hid_t object, rill_probe *probe, const rill_attribute **out,
                               size_t *count) {
    collection c = {probe, .of_scale = rill_h5_is_scale(object)};
    H5_index_t order = H5_INDEX_CRT_ORDER; /* which not every file keeps */
    if (H5Aiterate2(object, order, H5_ITER_INC, NULL, count_one, &c.room) < 0) {
        order = H5_INDEX_NAME;
        (void)H5Aiterate2(object, order, H5_ITER_INC, NULL, count_one, &c.room);
    }
    if (!(c.all = probe->take(probe, c.room, sizeof *c.all))) return RILL_ERR_NO_MEMORY;
    if (H5Aiterate2(object, order, H5_ITER_INC, NULL, collect, &c) < 0)
        return c.status ? c.status : rill_h5_fail(RILL_ERR_FORMAT, "has a damaged attribute");
    *out = c.all;
    *count = c.count;
    return RILL_OK;
}
