#include "io/hdf5/sources.h"

#include "base/arith.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { DEEPEST = 8 };

/* Its texts would be too much for a small stack. */
typedef struct inquiry {
    hid_t data;
    hid_t creation;
    hid_t home;
    uint64_t first;
    uint64_t last;

    int depth;
    char prefix[PATH_MAX];
    char file[PATH_MAX];
    char dataset[PATH_MAX];
    char path[2 * PATH_MAX];
    char scratch[2][PATH_MAX];
} inquiry;

static rill_status check(hid_t data, hid_t creation, uint64_t first, uint64_t last, int depth);

bool rill_h5_has_sources(hid_t creation) {
    return H5Pget_layout(creation) == H5D_VIRTUAL || H5Pget_external_count(creation) > 0;
}

/* The folder is the first `length` bytes of its text. */
static const char *join(inquiry *q, const char *folder, size_t length, const char *name) {
    (void)snprintf(q->path, sizeof q->path, "%.*s%s%s", (int)length, folder,
                   length && folder[length - 1] != '/' ? "/" : "", name);
    return q->path;
}

static rill_status check_raw_file(inquiry *q, uint64_t needed) {
    const char *const path = join(q, q->prefix, *q->file == '/' ? 0 : strlen(q->prefix), q->file);
    struct stat file;
    if (stat(path, &file) != 0 || access(path, R_OK) != 0)
        return rill_fail(RILL_ERR_IO, "keeps its values in %s, which cannot be read: %s", path,
                         strerror(errno));
    if (!S_ISREG(file.st_mode))
        return rill_fail(RILL_ERR_IO, "keeps its values in %s, which is not a regular file", path);
    if ((uint64_t)file.st_size >= needed) return RILL_OK;
    return rill_fail(RILL_ERR_IO,
                     "keeps its values in %s, which is truncated: it has %jd bytes of %" PRIu64,
                     path, (intmax_t)file.st_size, needed);
}

static rill_status check_external(inquiry *q) {
    hsize_t shape[H5S_MAX_RANK] = {1};
    const hid_t type = H5Dget_type(q->data);
    const hid_t space = H5Dget_space(q->data);
    const int rank = H5Sget_simple_extent_dims(space, shape, NULL);
    uint64_t row = H5Sget_simple_extent_npoints(space) > 0 ? H5Tget_size(type) : 0;
    (void)H5Sclose(space);
    (void)H5Tclose(type);
    for (int k = 1; k < rank; k++) row = rill_mul_saturating(row, shape[k]);
    const uint64_t end = rill_mul_saturating(rill_least(q->last, *shape - 1) + 1, row);
    rill_status status = RILL_OK;
    uint64_t done = 0;
    for (unsigned i = 0; done < end && !status; i++) {
        off_t offset = 0;
        hsize_t size = 0;
        if (H5Pget_external(q->creation, i, sizeof q->file - 1, q->file, &offset, &size) < 0)
            return rill_fail(RILL_ERR_FORMAT, "has more values than its external files can hold");
        size = rill_least(size, end - done);
        done += size;
        if (size && done > q->first * row)
            status = check_raw_file(q, rill_add_saturating((uint64_t)offset, size));
    }
    return status;
}

static hid_t try_path(const inquiry *q, const char *path) {
    struct stat file;
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode)) return H5I_INVALID_HID;
    const hid_t access = H5Fget_access_plist(q->home);
    const hid_t id = H5Fopen(path, H5F_ACC_RDONLY, access);
    if (id < 0) (void)rill_h5_fail(RILL_ERR_IO, "cannot be opened");
    (void)H5Pclose(access);
    return id;
}

static hid_t try_beside(inquiry *q, const char *other, const char *name) {
    const char *const slash = other ? strrchr(other, '/') : NULL;
    return slash ? try_path(q, join(q, other, (size_t)(slash - other) + 1, name)) : H5I_INVALID_HID;
}

/* Looks where libhdf5 does, in its order. After a failure the message gives the cause. */
static hid_t open_source(inquiry *q) {
    const char *name = q->file;
    if (!strcmp(name, ".")) return H5Iinc_ref(q->home) < 0 ? H5I_INVALID_HID : q->home;
    (void)rill_fail(RILL_ERR_IO, "cannot be found");
    hid_t id = *name == '/' ? try_path(q, name) : H5I_INVALID_HID;
    if (*name == '/') name = strrchr(name, '/') + 1;
    const char *list = getenv("HDF5_VDS_PREFIX");
    for (size_t n; id < 0 && list && *list; list += n + (list[n] == ':'))
        if ((n = strcspn(list, ":"))) id = try_path(q, join(q, list, n, name));
    if (id < 0 && *q->prefix) id = try_path(q, join(q, q->prefix, strlen(q->prefix), name));
    char *const own = q->scratch[0];
    if (H5Fget_name(q->home, own, PATH_MAX) < 0) *own = '\0';
    if (id < 0) id = try_beside(q, own, name);
    if (id < 0) id = try_path(q, name);
    return id < 0 ? try_beside(q, realpath(own, q->scratch[1]), name) : id;
}

/* Whether the source is as large as its mapping says, where that has an end. */
static bool covers(const inquiry *q, size_t mapping, hid_t source, hssize_t wanted) {
    hsize_t shape[H5S_MAX_RANK];
    hsize_t low[H5S_MAX_RANK];
    hsize_t high[H5S_MAX_RANK];
    const hid_t whole = H5Dget_space(source);
    const hid_t part = H5Pget_virtual_srcspace(q->creation, mapping);
    const int rank = H5Sget_simple_extent_dims(whole, shape, NULL);
    bool enough = H5Sget_simple_extent_npoints(whole) >= wanted;
    if (H5Sget_select_type(part) == H5S_SEL_HYPERSLABS &&
        H5Sget_simple_extent_ndims(part) == rank && H5Sget_select_bounds(part, low, high) >= 0)
        for (int k = 0; k < rank; k++) enough &= high[k] == H5S_UNLIMITED || high[k] < shape[k];
    (void)H5Sclose(part);
    (void)H5Sclose(whole);
    return enough;
}

static rill_status check_source(inquiry *q, size_t mapping, hssize_t wanted) {
    const hid_t file = open_source(q);
    const hid_t source = file < 0 ? file : H5Dopen2(file, q->dataset, H5P_DEFAULT);
    rill_status status = RILL_ERR_IO;
    if (source >= 0) {
        const hid_t creation = H5Dget_create_plist(source);
        status = check(source, creation, 0, UINT64_MAX, q->depth + 1);
        if (!status && !covers(q, mapping, source, wanted))
            status = rill_fail(RILL_ERR_IO, "has too few values");
        (void)H5Pclose(creation);
        (void)H5Dclose(source);
    } else if (file >= 0) {
        (void)rill_h5_fail(status, "has no such dataset");
    }
    if (file >= 0) (void)H5Fclose(file);
    if (!status) return RILL_OK;
    return rill_fail(status, "takes values from '%s' in %s, which %s", q->dataset,
                     strcmp(q->file, ".") ? q->file : "the same file", rill_last_error());
}

/* In a name, %b stands for the number of a block, and %% for %. Returns whether it has a %b. */
static bool expand(const char *name, uint64_t block, char *out) {
    bool numbered = false;
    for (const char *const end = out + PATH_MAX - 21; *name && out < end; name++) {
        const bool escaped = *name == '%' && name[1];
        name += escaped;
        numbered |= escaped && *name == 'b';
        out +=
            escaped && *name == 'b' ? sprintf(out, "%" PRIu64, block) : sprintf(out, "%c", *name);
    }
    *out = '\0';
    return numbered;
}

/* Returns whether the names depend on the block. */
static bool name_source(inquiry *q, size_t mapping, uint64_t block) {
    char *const name = q->scratch[0];
    if (H5Pget_virtual_filename(q->creation, mapping, name, PATH_MAX - 1) < 0) *name = '\0';
    const bool numbered = expand(name, block, q->file);
    if (H5Pget_virtual_dsetname(q->creation, mapping, name, PATH_MAX - 1) < 0) *name = '\0';
    return expand(name, block, q->dataset) || numbered;
}

/* A mapping without end may have a source for each of its blocks. */
static rill_status check_blocks(inquiry *q, size_t mapping, hid_t place) {
    hsize_t shape[H5S_MAX_RANK];
    hsize_t start[H5S_MAX_RANK];
    hsize_t stride[H5S_MAX_RANK];
    hsize_t count[H5S_MAX_RANK];
    hsize_t block[H5S_MAX_RANK];
    const hid_t space = H5Dget_space(q->data);
    const int rank = H5Sget_simple_extent_dims(space, shape, NULL);
    (void)H5Sclose(space);
    if (H5Sget_regular_hyperslab(place, start, stride, count, block) < 0)
        return rill_h5_fail(RILL_ERR_FORMAT, "has a damaged virtual dataset");
    int k = 0;
    while (k < rank && count[k] != H5S_UNLIMITED) k++;
    if (k >= rank) return RILL_OK;
    rill_status status = RILL_OK;
    uint64_t at = start[k];
    for (uint64_t b = 0; (!b || at < shape[k]) && !status; b++, at += stride[k]) {
        if (!k && (at > q->last || at + block[k] <= q->first)) continue;
        (void)name_source(q, mapping, b);
        status = check_source(q, mapping, 0);
    }
    return status;
}

static rill_status check_mapping(inquiry *q, size_t mapping) {
    hsize_t low[H5S_MAX_RANK] = {0};
    hsize_t high[H5S_MAX_RANK] = {0};
    const hid_t place = H5Pget_virtual_vspace(q->creation, mapping);
    const hssize_t wanted = H5Sget_select_npoints(place); /* negative if it has no end */
    rill_status status = RILL_OK;
    if (wanted < 0 || (wanted && (H5Sget_select_bounds(place, low, high) < 0 ||
                                  (*low <= q->last && *high >= q->first))))
        status = name_source(q, mapping, 0) ? check_blocks(q, mapping, place)
                                            : check_source(q, mapping, wanted);
    (void)H5Sclose(place);
    return status;
}

static rill_status check_virtual(inquiry *q) {
    size_t mappings = 0;
    if (H5Pget_virtual_count(q->creation, &mappings) < 0)
        return rill_h5_fail(RILL_ERR_FORMAT, "has a damaged virtual dataset");
    rill_status status = RILL_OK;
    q->home = H5Iget_file_id(q->data);
    for (size_t i = 0; i < mappings && !status; i++) status = check_mapping(q, i);
    (void)H5Fclose(q->home);
    return status;
}

static rill_status check(hid_t data, hid_t creation, uint64_t first, uint64_t last, int depth) {
    if (!rill_h5_has_sources(creation)) return RILL_OK;
    if (depth == DEEPEST)
        return rill_fail(RILL_ERR_LIMIT, "has sources more than %d deep", DEEPEST);
    inquiry *const q = calloc(1, sizeof *q);
    if (!q) return rill_h5_no_memory();
    q->data = data;
    q->creation = creation;
    q->first = first;
    q->last = last;
    q->depth = depth;
    const bool is_virtual = H5Pget_layout(creation) == H5D_VIRTUAL;
    const hid_t access = H5Dget_access_plist(data);
    (void)(is_virtual ? H5Pget_virtual_prefix : H5Pget_efile_prefix)(access, q->prefix, PATH_MAX);
    (void)H5Pclose(access);
    const rill_status status = is_virtual ? check_virtual(q) : check_external(q);
    free(q);
    return status;
}

rill_status rill_h5_check_sources(hid_t data, hid_t creation, uint64_t first, uint64_t last) {
    return check(data, creation, first, last, 0);
}
