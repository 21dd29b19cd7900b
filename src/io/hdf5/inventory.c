#include "io/hdf5/inventory.h"

#include "base/arith.h"
#include "io/hdf5/attribute.h"

typedef struct axis {
    uint64_t length;
    hobj_ref_t attached; /* the scale's address, or 0 */
    int number;          /* netCDF's for the dimension, or -1 */
    struct rill_h5_object *scale;
} axis;

typedef struct rill_h5_object {
    struct rill_h5_object *next;
    hobj_ref_t address;
    bool stands_in;
    /* Of a scale. */
    struct rill_h5_object *next_scale;
    const char *path;
    int number;
    uint64_t longest;

    size_t rank;
    axis axis[];
} object;

typedef struct walk {
    rill_h5_inventory *inventory;
    rill_probe *probe;
    bool no_memory;
} walk;

bool rill_h5_only_stands_in(hid_t data) {
    return rill_h5_says(data, "NAME", "This is a netCDF dimension but not a netCDF variable");
}

bool rill_h5_has_scales(hid_t data) {
    return H5Aexists(data, "DIMENSION_LIST") > 0 || H5Aexists(data, "_Netcdf4Coordinates") > 0 ||
           rill_h5_is_scale(data);
}

static void read_axes(rill_h5_inventory *c, hid_t data, object *o) {
    int numbers[H5S_MAX_RANK];
    hvl_t lists[H5S_MAX_RANK] = {0};
    const hid_t list = H5Tvlen_create(H5T_STD_REF_OBJ);
    const bool attached = rill_h5_values(data, "DIMENSION_LIST", list, o->rank, lists);
    const bool numbered =
        rill_h5_values(data, "_Netcdf4Coordinates", H5T_NATIVE_INT, o->rank, numbers);
    (void)H5Tclose(list);
    c->netcdf |= numbered;
    for (size_t k = 0; k < o->rank; k++) {
        if (attached && lists[k].len) o->axis[k].attached = *(const hobj_ref_t *)lists[k].p;
        o->axis[k].number = numbered ? numbers[k] : -1;
        (void)H5free_memory(lists[k].p);
    }
}

static bool add_name(const walk *w, const char *path) {
    rill_names *const names = &w->inventory->names;
    if (!rill_names_add(names, w->probe, path, strlen(path))) return false;
    const char *const slash = strrchr(path, '/');
    char *const last = (char *)names->names[names->count - 1] + (slash ? slash + 1 - path : 0);
    const size_t n = strlen(RILL_H5_NAMESAKE);
    if (!strncmp(last, RILL_H5_NAMESAKE, n) && last[n])
        memmove(last, last + n, strlen(last + n) + 1);
    return true;
}

static bool add(const walk *w, hid_t data, const char *path) {
    rill_h5_inventory *const c = w->inventory;
    hsize_t shape[H5S_MAX_RANK];
    const hid_t space = H5Dget_space(data);
    const int rank = H5Sget_simple_extent_dims(space, shape, NULL);
    (void)H5Sclose(space);
    c->damaged |= rank < 0;
    if (rank < 0) return true;
    object *const o = w->probe->take(w->probe, 1, sizeof *o + (size_t)rank * sizeof *o->axis);
    if (!o) return false;
    *o = (object){c->objects, rill_h5_address(data), rill_h5_only_stands_in(data),
                  .rank = (size_t)rank};
    c->objects = o;
    for (int k = 0; k < rank; k++) o->axis[k].length = shape[k];
    read_axes(c, data, o);
    if (rank && rill_h5_is_scale(data)) {
        if (!rill_h5_values(data, "_Netcdf4Dimid", H5T_NATIVE_INT, 1, &o->number)) o->number = -1;
        if (!(o->path = rill_probe_text(w->probe, path, strlen(path)))) return false;
        c->netcdf |= o->stands_in || o->number >= 0;
        o->axis[0].scale = o;
        o->next_scale = c->scales;
        c->scales = o;
    }
    return o->stands_in || add_name(w, path);
}

static herr_t visit(hid_t root, const char *path, const H5L_info_t *link, void *context) {
    walk *const w = context;
    w->inventory->links |= link->type == H5L_TYPE_EXTERNAL;
    if (link->type != H5L_TYPE_HARD) return 0;
    const hid_t id = H5Oopen(root, path, H5P_DEFAULT);
    w->inventory->damaged |= id < 0;
    if (id < 0) return 0;
    w->no_memory = H5Iget_type(id) == H5I_DATASET && !add(w, id, path);
    (void)H5Oclose(id);
    return w->no_memory ? -1 : 0;
}

static object *scale_of(const rill_h5_inventory *c, const axis *a) {
    if (!a->attached && a->number < 0) return NULL;
    object *s = c->scales;
    while (s && (a->attached ? s->address != a->attached : s->number != a->number))
        s = s->next_scale;
    return s;
}

rill_status rill_h5_inventory_take(rill_h5_inventory *inventory, hid_t file, rill_probe *probe) {
    if (inventory->taken) return RILL_OK;
    *inventory = (rill_h5_inventory){0};
    walk w = {inventory, probe, false};
    if (H5Lvisit(file, H5_INDEX_NAME, H5_ITER_INC, visit, &w) < 0) inventory->damaged = true;
    if (w.no_memory) return rill_h5_no_memory();
    for (object *o = inventory->objects; o; o = o->next)
        for (axis *a = o->axis; a < o->axis + o->rank && !o->stands_in; a++) {
            if (!a->scale) a->scale = scale_of(inventory, a);
            if (a->scale) a->scale->longest = rill_most(a->scale->longest, a->length);
        }
    inventory->taken = true;
    return RILL_OK;
}

bool rill_h5_is_netcdf(rill_h5_inventory *inventory, hid_t file, rill_probe *probe) {
    if (H5Aexists(file, "_NCProperties") > 0 || H5Aexists(file, "_nc3_strict") > 0) return true;
    /* libnetcdf keeps the order of links, which spares most other files the inventory. */
    unsigned order = 0;
    const hid_t root = H5Gopen2(file, "/", H5P_DEFAULT);
    const hid_t creation = H5Gget_create_plist(root);
    (void)H5Pget_link_creation_order(creation, &order);
    (void)H5Pclose(creation);
    (void)H5Gclose(root);
    return order && !rill_h5_inventory_take(inventory, file, probe) && inventory->netcdf;
}

void rill_h5_inventory_name(const rill_h5_inventory *inventory, hid_t data, bool netcdf,
                            rill_dimension *dimensions, size_t rank) {
    const hobj_ref_t address = rill_h5_address(data);
    const object *o = inventory->objects;
    while (o && o->address != address) o = o->next;
    for (size_t k = 0; o && k < rank && k < o->rank; k++) {
        const object *const scale = o->axis[k].scale;
        rill_dimension *const d = &dimensions[k];
        if (!scale) continue;
        const char *const slash = strrchr(scale->path, '/');
        const bool grows = netcdf && d->unlimited;
        d->name = slash ? slash + 1 : scale->path;
        if (grows) d->length = rill_most(d->length, scale->longest);
        const bool fits = scale->rank == 1 && (grows || scale->axis[0].length == d->length);
        if (!scale->stands_in && (fits || scale == o)) d->coordinate = scale->path;
    }
}
