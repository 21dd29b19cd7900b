#include "io/hdf5/dataset.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* The caller's error printer, which either of two interfaces may have set. */
static struct {
    H5E_auto2_t printer;
    void *context;
    unsigned is_v2;
#ifndef H5_NO_DEPRECATED_SYMBOLS
    H5E_auto1_t old_printer;
#endif
} callers;

static void acquire(void) {
    (void)pthread_mutex_lock(&lock);
}

static void release(void) {
    (void)pthread_mutex_unlock(&lock);
}

/* A fork waits until no thread of rill is inside libhdf5. */
__attribute__((constructor)) static void guard_forks(void) {
    (void)pthread_atfork(acquire, release, release);
}

void rill_h5_lock(void) {
    acquire();
    (void)H5Eauto_is_v2(H5E_DEFAULT, &callers.is_v2);
    if (callers.is_v2) {
        (void)H5Eget_auto2(H5E_DEFAULT, &callers.printer, &callers.context);
        (void)H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
        return;
    }
#ifndef H5_NO_DEPRECATED_SYMBOLS
    (void)H5Eget_auto1(&callers.old_printer, &callers.context);
    (void)H5Eset_auto1(NULL, NULL);
#endif
}

void rill_h5_unlock(void) {
    (void)H5Eclear2(H5E_DEFAULT);
    if (callers.is_v2) (void)H5Eset_auto2(H5E_DEFAULT, callers.printer, callers.context);
#ifndef H5_NO_DEPRECATED_SYMBOLS
    if (!callers.is_v2) (void)H5Eset_auto1(callers.old_printer, callers.context);
#endif
    release();
}

typedef struct cause {
    char text[256];
    bool no_memory;
} cause;

static herr_t keep_deepest(unsigned depth, const H5E_error2_t *error, void *out) {
    static const char marker[] = "error message = '";
    if (depth || !error->desc) return 0;
    ((cause *)out)->no_memory = error->min_num == H5E_NOSPACE || error->min_num == H5E_CANTALLOC;
    /* A failed system call is described in several lines, of which only these words matter. */
    const char *const quoted = strstr(error->desc, marker);
    const char *const text = quoted ? quoted + strlen(marker) : error->desc;
    (void)snprintf(((cause *)out)->text, sizeof((cause *)out)->text, "%.*s",
                   (int)strcspn(text, quoted ? "'" : ""), text);
    return 0;
}

/* Any other call to libhdf5 would forget it. */
static rill_status fail_with_cause(rill_status status, const char *what) {
    cause c = {.text = "libhdf5 gave no cause"};
    (void)H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_deepest, &c);
    return rill_fail(c.no_memory ? RILL_ERR_NO_MEMORY : status, "%s: %s", what, c.text);
}

static bool is_classic_netcdf(const char *path) {
    char start[4] = "";
    FILE *const file = fopen(path, "rbe");
    if (!file) return false;
    const bool whole = fread(start, sizeof start, 1, file) == 1;
    (void)fclose(file);
    return whole && !memcmp(start, "CDF", 3) && (start[3] == 1 || start[3] == 2 || start[3] == 5);
}

static rill_status open_file(const char *path, hid_t *out) {
    struct stat file;
    char text[128];
    if (stat(path, &file) != 0 || access(path, R_OK) != 0)
        return rill_fail(RILL_ERR_IO, "cannot be read: %s", strerror_r(errno, text, sizeof text));
    if (!S_ISREG(file.st_mode)) return rill_fail(RILL_ERR_IO, "is not a regular file");
    *out = H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT);
    if (*out >= 0) return RILL_OK;
    if (is_classic_netcdf(path))
        return rill_fail(RILL_ERR_FORMAT,
                         "is a classic netCDF file; convert it with: nccopy -k nc4 FILE NEW.nc");
    return fail_with_cause(RILL_ERR_FORMAT, "cannot be opened as HDF5 or netCDF-4");
}

static rill_status number_type(hid_t stored, rill_kind *kind, hid_t *out) {
    const hid_t natives[] = {H5I_INVALID_HID,   H5T_NATIVE_INT8,   H5T_NATIVE_INT16,
                             H5T_NATIVE_INT32,  H5T_NATIVE_INT64,  H5T_NATIVE_UINT8,
                             H5T_NATIVE_UINT16, H5T_NATIVE_UINT32, H5T_NATIVE_UINT64,
                             H5T_NATIVE_FLOAT,  H5T_NATIVE_DOUBLE};
    const H5T_class_t class = H5Tget_class(stored);
    const size_t size = H5Tget_size(stored);
    if (class == H5T_STRING) return rill_fail(RILL_ERR_TYPE, "holds strings, not numbers");
    if ((class != H5T_INTEGER && class != H5T_ENUM && class != H5T_FLOAT) || size > 8)
        return rill_fail(RILL_ERR_TYPE, "holds something other than real numbers of up to 64 bits");
    const int width = size > 4 ? 3 : size > 2 ? 2 : size > 1;
    *kind = class == H5T_FLOAT
                ? (size > 4 ? RILL_F64 : RILL_F32)
                : (rill_kind)((H5Tget_sign(stored) == H5T_SGN_2 ? RILL_I8 : RILL_U8) + width);
    *out = H5Tcopy(natives[*kind]);
    return *out < 0 ? rill_fail(RILL_ERR_NO_MEMORY, "out of memory") : RILL_OK;
}

/* The member whose name is all of `field`, or all before one of its dots. Sets *rest to what
 * follows. */
static int find_member(hid_t compound, const char *field, const char **rest) {
    int found = -1;
    for (int i = 0; field && i < H5Tget_nmembers(compound) && (found < 0 || *rest); i++) {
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

static rill_status list_members(hid_t compound, const char *field) {
    if (field)
        (void)rill_fail(RILL_ERR_TYPE, "has no field '%s'; its fields are:", field);
    else
        (void)rill_fail(RILL_ERR_TYPE, "holds records; name one of their fields:");
    for (int i = 0; i < H5Tget_nmembers(compound) && i < 200; i++) {
        char *const name = H5Tget_member_name(compound, (unsigned)i);
        (void)rill_fail(RILL_ERR_TYPE, "%s%s %s", rill_last_error(), i ? "," : "",
                        name ? name : "?");
        (void)H5free_memory(name);
    }
    return RILL_ERR_TYPE;
}

/* A type that picks one number out of the stored one. Each level uses up a dot of the field. */
static rill_status memory_type(hid_t stored, const char *field, rill_kind *kind, hid_t *out) {
    if (H5Tget_class(stored) != H5T_COMPOUND)
        return field ? rill_fail(RILL_ERR_TYPE, "has no field '%s', as it holds no records there",
                                 field)
                     : number_type(stored, kind, out);
    const char *rest = NULL;
    const int member = find_member(stored, field, &rest);
    if (member < 0) return list_members(stored, field);
    const hid_t member_type = H5Tget_member_type(stored, (unsigned)member);
    char *const name = H5Tget_member_name(stored, (unsigned)member);
    hid_t inner = H5I_INVALID_HID;
    rill_status status = memory_type(member_type, rest, kind, &inner);
    if (!status) *out = H5Tcreate(H5T_COMPOUND, H5Tget_size(inner));
    if (!status && H5Tinsert(*out, name, 0, inner) < 0)
        status = rill_fail(RILL_ERR_NO_MEMORY, "out of memory");
    (void)H5Tclose(inner);
    (void)H5Tclose(member_type);
    (void)H5free_memory(name);
    return status;
}

static rill_status read_geometry(rill_h5_dataset *d) {
    hsize_t shape[H5S_MAX_RANK] = {1};
    hsize_t chunk[H5S_MAX_RANK];
    const hid_t space = H5Dget_space(d->data);
    const hid_t creation = H5Dget_create_plist(d->data);
    const int rank = H5Sget_simple_extent_dims(space, shape, NULL);
    const bool chunked = rank > 0 && H5Pget_layout(creation) == H5D_CHUNKED &&
                         H5Pget_chunk(creation, rank, chunk) == rank;
    if (H5Sget_simple_extent_type(space) == H5S_NULL) shape[0] = 0;
    d->chunked = chunked;
    d->rank = rank > 0 ? (uint32_t)rank : 1;
    for (uint32_t i = 0; i < d->rank; i++) {
        d->shape[i] = shape[i];
        d->chunk[i] = chunked && chunk[i] ? chunk[i] : 1;
    }
    (void)H5Sclose(space);
    (void)H5Pclose(creation);
    return rank < 0 ? rill_fail(RILL_ERR_FORMAT, "has a damaged dataspace") : RILL_OK;
}

static int descriptor_of(hid_t data) {
    const hid_t file = H5Iget_file_id(data);
    const hid_t access = H5Fget_access_plist(file);
    unsigned intent = 0;
    void *handle = NULL;
    const bool found = H5Pget_driver(access) == H5FD_SEC2 && H5Fget_intent(file, &intent) >= 0 &&
                       !(intent & H5F_ACC_RDWR) && H5Fget_vfd_handle(file, access, &handle) >= 0;
    const int fd = found ? *(const int *)handle : -1;
    (void)H5Pclose(access);
    (void)H5Fclose(file);
    return fd;
}

static rill_status take_stamp(int fd, rill_stamp *stamp) {
    struct stat file = {0};
    char text[128];
    if (fd >= 0 && fstat(fd, &file) != 0)
        return rill_fail(RILL_ERR_IO, "cannot be read: %s", strerror_r(errno, text, sizeof text));
    *stamp = (rill_stamp){(uint64_t)file.st_size, file.st_mtim};
    return RILL_OK;
}

/* libhdf5 reads zeros past the end of a file, and calls that a success. */
static rill_status check_unchanged(const rill_h5_dataset *d) {
    rill_stamp now = {0};
    const rill_status status = take_stamp(d->fd, &now);
    return status ? status : rill_stamp_check(&d->stamp, &now);
}

rill_status rill_h5_open(rill_h5_dataset *d, const char *path, const char *name,
                         const char *field) {
    *d = (rill_h5_dataset){
        .file = H5I_INVALID_HID, .data = H5I_INVALID_HID, .memory_type = H5I_INVALID_HID};
    rill_status status = open_file(path, &d->file);
    if (!status) status = rill_h5_find(d->file, name, &d->data);
    if (status) return status;
    const hid_t stored = H5Dget_type(d->data);
    status = memory_type(stored, field, &d->kind, &d->memory_type);
    (void)H5Tclose(stored);
    d->fd = descriptor_of(d->data);
    if (!status) status = take_stamp(d->fd, &d->stamp);
    return status ? status : read_geometry(d);
}

void rill_h5_close(rill_h5_dataset *d) {
    if (d->memory_type >= 0) (void)H5Tclose(d->memory_type);
    if (d->data >= 0) (void)H5Dclose(d->data);
    if (d->file >= 0) (void)H5Fclose(d->file);
    d->file = d->data = d->memory_type = H5I_INVALID_HID;
}

/* A filter that is not installed is only a fault once a chunk needs it. */
static rill_status explain_failed_read(const rill_h5_dataset *d) {
    rill_status status = fail_with_cause(RILL_ERR_IO, "cannot be read");
    const hid_t creation = H5Dget_create_plist(d->data);
    for (int i = 0; i < H5Pget_nfilters(creation); i++) {
        char name[128] = "";
        const H5Z_filter_t filter = H5Pget_filter2(creation, (unsigned)i, NULL, &(size_t){0}, NULL,
                                                   sizeof name, name, NULL);
        if (H5Zfilter_avail(filter) <= 0)
            status = rill_fail(
                RILL_ERR_FORMAT,
                "needs the filter '%s' (number %d), which is not installed; see HDF5_PLUGIN_PATH",
                name, filter);
    }
    (void)H5Pclose(creation);
    return status;
}

rill_status rill_h5_read(const rill_h5_dataset *d, const rill_slice_range *box, void *out) {
    hsize_t start[H5S_MAX_RANK];
    hsize_t step[H5S_MAX_RANK];
    hsize_t count[H5S_MAX_RANK];
    for (uint32_t i = 0; i < d->rank; i++) {
        start[i] = box[i].start;
        step[i] = (hsize_t)box[i].step;
        count[i] = box[i].count;
    }
    const hid_t in_file = H5Dget_space(d->data);
    const hid_t in_memory = H5Screate_simple((int)d->rank, count, NULL);
    const bool scalar = H5Sget_simple_extent_type(in_file) == H5S_SCALAR;
    const bool ok =
        (scalar || H5Sselect_hyperslab(in_file, H5S_SELECT_SET, start, step, count, NULL) >= 0) &&
        H5Dread(d->data, d->memory_type, in_memory, in_file, H5P_DEFAULT, out) >= 0;
    const rill_status status = ok ? RILL_OK : explain_failed_read(d);
    (void)H5Sclose(in_memory);
    (void)H5Sclose(in_file);
    const rill_status change = check_unchanged(d);
    return change ? change : status;
}
