/* The variables of a file, in all its groups. */
#include "io/netcdf/file.h"

#include <netcdf.h>

typedef char name_buffer[NC_MAX_NAME + 1];

static const char *after_slashes(const char *path) {
    return path + strspn(path, "/");
}

static rill_status path_of(rill_probe *probe, int group, int id, const char **out) {
    size_t length = 0;
    int result = nc_inq_grpname_full(group, &length, NULL);
    if (result) return rill_nc_status(result);
    name_buffer name = "";
    result = nc_inq_varname(group, id, name);
    char *const path = probe->take(probe, length + strlen(name) + 2, 1);
    if (!path) return RILL_ERR_NO_MEMORY;
    if (!result) result = nc_inq_grpname_full(group, NULL, path);
    (void)stpcpy(stpcpy(path + strlen(path), "/"), name);
    *out = after_slashes(path);
    return rill_nc_status(result);
}

/* The numbers that a call such as nc_inq_grps gives. */
static rill_status numbers_of(rill_probe *probe, int (*inquire)(int, int *, int *), int group,
                              int **ids, int *count) {
    const int result = inquire(group, count, NULL);
    if (result || !*count) return rill_nc_status(result);
    *ids = probe->take(probe, (size_t)*count, sizeof **ids);
    return *ids ? rill_nc_status(inquire(group, count, *ids)) : RILL_ERR_NO_MEMORY;
}

static rill_status list_group(rill_probe *probe, int group, rill_names *out) {
    int count = 0;
    rill_status status = rill_nc_status(nc_inq_nvars(group, &count));
    for (int id = 0; id < count && !status; id++) {
        const char *path = "";
        status = path_of(probe, group, id, &path);
        if (!status && !rill_names_add(out, probe, path, strlen(path))) return RILL_ERR_NO_MEMORY;
    }
    int *children = NULL;
    if (!status) status = numbers_of(probe, nc_inq_grps, group, &children, &count);
    for (int i = 0; children && i < count && !status; i++)
        status = list_group(probe, children[i], out);
    return status;
}

rill_status rill_nc_list(rill_nc_file *file, rill_names *out) {
    return list_group(file->probe, file->handle.id, out);
}

/* Goes down the groups of a path, and returns its last part, or null. */
static const char *descend(int *group, const char *path) {
    for (const char *slash; (slash = strchr(path, '/')); path = after_slashes(slash)) {
        name_buffer name = "";
        if (slash - path > NC_MAX_NAME) return NULL;
        memcpy(name, path, (size_t)(slash - path));
        if (nc_inq_grp_ncid(*group, name, group)) return NULL;
    }
    return path;
}

static bool find(const rill_nc_file *file, const char *path, rill_nc_variable *v) {
    v->group = file->handle.id;
    path = after_slashes(path);
    const char *const name = file->header.image ? path : descend(&v->group, path);
    if (!name || !*name) return false;
    if (!nc_inq_varid(v->group, name, &v->id)) return true;
    /* That finds only normalised UTF-8, which not every writer keeps to. */
    name_buffer own;
    for (v->id = 0; !nc_inq_varname(v->group, v->id, own); v->id++)
        if (!strcmp(after_slashes(own), name)) return true;
    return false;
}

static rill_status measure(rill_probe *probe, int group, int id, rill_dimension *out) {
    name_buffer name = "";
    size_t length = 0;
    rill_status status = rill_nc_status(nc_inq_dim(group, id, name, &length));
    out->length = length;
    do {
        int *unlimited = NULL;
        int count = 0;
        if (!status) status = numbers_of(probe, nc_inq_unlimdims, group, &unlimited, &count);
        for (int i = 0; unlimited && i < count; i++) out->unlimited |= unlimited[i] == id;
    } while (!nc_inq_grp_parent(group, &group));
    if (status) return status;
    out->name = rill_probe_text(probe, name, strlen(name));
    return out->name ? RILL_OK : RILL_ERR_NO_MEMORY;
}

/* It has the dimension's name, and runs along it alone, but for the length of its strings. */
static bool is_coordinate(int group, int dimension, const char *name, int *id) {
    nc_type type = NC_NAT;
    int rank = 0;
    int along[2];
    return !nc_inq_varid(group, name, id) &&
           !nc_inq_var(group, *id, NULL, &type, &rank, NULL, NULL) &&
           (rank == 1 || (rank == 2 && type == NC_CHAR)) && !nc_inq_vardimid(group, *id, along) &&
           along[0] == dimension;
}

static rill_status read_dimension(rill_nc_file *f, int group, int id, rill_dimension *out) {
    if (id < 0) return rill_nc_status(NC_EBADDIM);
    if ((size_t)id >= f->dimension_room) {
        const size_t room = 2 * (size_t)id + 8;
        rill_dimension *const more = f->probe->take(f->probe, room, sizeof *more);
        if (!more) return RILL_ERR_NO_MEMORY;
        if (f->dimensions) memcpy(more, f->dimensions, f->dimension_room * sizeof *more);
        f->dimensions = more;
        f->dimension_room = room;
    }
    rill_dimension *const known = &f->dimensions[id];
    const rill_status status = known->name ? RILL_OK : measure(f->probe, group, id, known);
    if (status) return status;
    *out = *known;
    int coordinate = 0;
    while (!is_coordinate(group, id, known->name, &coordinate))
        if (nc_inq_grp_parent(group, &group)) return RILL_OK;
    return path_of(f->probe, group, coordinate, &out->coordinate);
}

static rill_status read_chunks(rill_probe *probe, const rill_nc_variable *v, size_t rank,
                               rill_dimension *all) {
    size_t *const lengths = probe->take(probe, rank, sizeof *lengths);
    if (!lengths) return RILL_ERR_NO_MEMORY;
    int layout = NC_CONTIGUOUS;
    const int result = nc_inq_var_chunking(v->group, v->id, &layout, lengths);
    for (size_t k = 0; k < rank && layout == NC_CHUNKED; k++) all[k].chunk_length = lengths[k];
    return rill_nc_status(result);
}

static rill_status read_dimensions(rill_nc_file *f, const rill_nc_variable *v, rill_dataset *d) {
    int *const ids = f->probe->take(f->probe, d->rank, sizeof *ids);
    rill_dimension *const all = ids ? f->probe->take(f->probe, d->rank, sizeof *all) : NULL;
    if (!all) return RILL_ERR_NO_MEMORY;
    rill_status status = rill_nc_status(nc_inq_vardimid(v->group, v->id, ids));
    for (size_t k = 0; k < d->rank && !status; k++)
        status = read_dimension(f, v->group, ids[k], &all[k]);
    d->dimensions = all;
    return status || f->header.image ? status : read_chunks(f->probe, v, d->rank, all);
}

static const char *contents_of(int class) {
    switch (class) {
    case NC_CHAR: return "characters";
    case NC_STRING: return "strings";
    case NC_COMPOUND: return "records";
    case NC_VLEN: return "lists of varying length";
    default: return "opaque values";
    }
}

static rill_status read_type(rill_nc_variable *v, nc_type type, rill_entry *out) {
    int class = type;
    nc_type base = NC_NAT;
    const int result =
        type > NC_STRING ? nc_inq_user_type(v->group, type, NULL, NULL, &base, NULL, &class) : 0;
    const rill_kind kind = rill_nc_kind(class == NC_ENUM ? base : class);
    out->dataset.stored = kind;
    out->dataset.contents = kind ? NULL : contents_of(class);
    out->default_fill = kind && class != NC_ENUM;
    out->characters = class == NC_CHAR;
    out->dataset.has_other_fields = v->compound = class == NC_COMPOUND;
    if (kind || out->characters)
        v->dtype =
            (rill_dtype){kind ? rill_numeric_type(kind).size : 1, "uiiiiuuuuff"[kind], false};
    return rill_nc_status(result);
}

rill_status rill_nc_describe(rill_nc_file *file, const char *name, rill_nc_variable *v,
                             rill_entry *out) {
    if (!find(file, name, v)) return RILL_OK;
    rill_dataset *const d = &out->dataset;
    nc_type type = NC_NAT;
    int rank = 0;
    rill_status status =
        rill_nc_status(nc_inq_var(v->group, v->id, NULL, &type, &rank, NULL, NULL));
    d->rank = (size_t)rank;
    if (!status) status = read_type(v, type, out);
    if (!status) status = read_dimensions(file, v, d);
    if (!status)
        status = rill_nc_attributes(file, v->group, v->id, &d->attributes, &d->attribute_count);
    return status ? status : path_of(file->probe, v->group, v->id, &d->name);
}
