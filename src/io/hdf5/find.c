/* Which dataset of a file is meant. */
#include "io/hdf5/attribute.h"
#include "io/hdf5/dataset.h"

#include <stdio.h>
#include <string.h>

/* Index 0 is for data, and 1 for coordinates, which netCDF keeps as dimension scales. */
typedef struct census {
    size_t count[2];
    hid_t first[2];
    char names[3000];
    size_t unlisted;
    bool links; /* to other files */
} census;

static void list(census *c, const char *name) {
    enum { ROOM_FOR_THE_END = 40 };
    const size_t used = strlen(c->names);
    if (c->unlisted || used + strlen(name) + ROOM_FOR_THE_END > sizeof c->names)
        c->unlisted++;
    else
        (void)snprintf(c->names + used, sizeof c->names - used, "%s%s", used ? ", " : "", name);
}

static herr_t visit(hid_t root, const char *name, const H5L_info_t *link, void *context) {
    census *const c = context;
    c->links |= link->type == H5L_TYPE_EXTERNAL;
    if (link->type != H5L_TYPE_HARD) return 0;
    const hid_t object = H5Oopen(root, name, H5P_DEFAULT);
    if (object < 0) return -1;
    if (H5Iget_type(object) == H5I_DATASET &&
        !rill_h5_says(object, "NAME", "This is a netCDF dimension but not a netCDF variable")) {
        const bool scale = rill_h5_says(object, "CLASS", "DIMENSION_SCALE");
        list(c, name);
        if (!c->count[scale]++) {
            c->first[scale] = object;
            return 0;
        }
    }
    (void)H5Oclose(object);
    return 0;
}

/* Fails if the name, which did not open, is a link to another file. */
static rill_status refuse_link(hid_t file, const char *name) {
    H5L_info_t link;
    char value[4096];
    const char *path = NULL;
    const char *object = NULL;
    if (H5Lget_info(file, name, &link, H5P_DEFAULT) < 0 || link.type != H5L_TYPE_EXTERNAL ||
        link.u.val_size > sizeof value ||
        H5Lget_val(file, name, value, sizeof value, H5P_DEFAULT) < 0 ||
        H5Lunpack_elink_val(value, link.u.val_size, NULL, &path, &object) < 0)
        return RILL_OK;
    return rill_fail(RILL_ERR_IO, "'%s' links to '%s' in %s, which cannot be opened as a dataset",
                     name, object, path);
}

rill_status rill_h5_find(hid_t file, const char *name, hid_t *out) {
    if (name && (*out = H5Dopen2(file, name, H5P_DEFAULT)) >= 0) return RILL_OK;
    const rill_status broken = name ? refuse_link(file, name) : RILL_OK;
    if (broken) return broken;
    census c = {0};
    const bool whole = H5Lvisit(file, H5_INDEX_NAME, H5_ITER_INC, visit, &c) >= 0;
    const int kind = !c.count[0];
    const bool found = whole && !name && c.count[kind] == 1;
    for (int i = 0; i < 2; i++)
        if (c.count[i] && !(found && i == kind)) (void)H5Oclose(c.first[i]);
    if (found) {
        *out = c.first[kind];
        return RILL_OK;
    }
    if (!whole) return rill_fail(RILL_ERR_FORMAT, "is damaged: its datasets cannot be listed");
    const size_t used = strlen(c.names);
    if (c.unlisted)
        (void)snprintf(c.names + used, sizeof c.names - used, " and %zu more", c.unlisted);
    if (!c.names[0] && name) return rill_fail(RILL_ERR_TYPE, "has no dataset '%s'", name);
    if (!c.names[0])
        return rill_fail(RILL_ERR_TYPE, "has no dataset%s",
                         c.links ? " of its own; name one of its links to other files" : "");
    if (name) return rill_fail(RILL_ERR_TYPE, "has no dataset '%s'; it has: %s", name, c.names);
    return rill_fail(RILL_ERR_TYPE, "has several datasets; name one of: %s", c.names);
}
