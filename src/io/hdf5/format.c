/* HDF5 as a format, and the calls of <rill/hdf5.h>. */
#include "base/arith.h"
#include "base/sized.h"
#include "io/hdf5/attribute.h"
#include "io/hdf5/describe.h"
#include "io/hdf5/shared.h"

#include <rill.h>
#include <rill/hdf5.h>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* It is at 0, 512, 1024, 2048 and so on. Asking libhdf5 would need memory. */
static bool has_signature(int fd) {
    char start[8];
    for (uint64_t at = 0; pread(fd, start, sizeof start, (off_t)at) == sizeof start;
         at = rill_most(2 * at, 512))
        if (memcmp(start, "\211HDF\r\n\032\n", sizeof start) == 0) return true;
    return false;
}

bool rill_is_hdf5(const char *path) {
    struct stat file;
    if (!path || stat(path, &file) != 0 || !S_ISREG(file.st_mode)) return false;
    const int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0) return false;
    const bool yes = has_signature(fd);
    (void)close(fd);
    return yes;
}

static rill_status unlocked(rill_status status) {
    rill_h5_unlock();
    return status;
}

static rill_status open_or_fail(rill_probe *probe, void **file) {
    const uint8_t *const start = probe->start;
    if (!memcmp(start, "CDF", 3) && (start[3] == 1 || start[3] == 2 || start[3] == 5))
        return rill_fail(RILL_ERR_FORMAT, "is a classic netCDF file; read it with rill_of_netcdf, "
                                          "or convert it with: nccopy -k nc4 FILE NEW.nc");
    rill_h5_file *const f = probe->take(probe, 1, sizeof *f);
    if (!f || rill_h5_check_room()) return RILL_ERR_NO_MEMORY;
    f->probe = probe;
    *file = f;
    rill_h5_lock();
    return unlocked(rill_h5_open(probe->path, probe->fd, &f->id));
}

static rill_status open_file(rill_probe *probe, void **file) {
    return has_signature(probe->fd) ? open_or_fail(probe, file) : RILL_OK;
}

static void close_file(void *file) {
    rill_h5_lock();
    (void)H5Fclose(((rill_h5_file *)file)->id);
    rill_h5_unlock();
}

static rill_status list(void *file, rill_names *out) {
    rill_h5_file *const f = file;
    rill_h5_lock();
    const rill_status status = unlocked(rill_h5_inventory_take(&f->inventory, f->id, f->probe));
    if (status) return status;
    if (f->inventory.damaged)
        return rill_fail(RILL_ERR_FORMAT, "is damaged: its datasets cannot be listed");
    if (!f->inventory.names.count && f->inventory.links && !f->asked)
        return rill_fail(RILL_ERR_TYPE,
                         "has no dataset of its own; name one of its links to other files");
    *out = f->inventory.names;
    return RILL_OK;
}

static rill_status describe(void *file, const char *name, const char *field, rill_entry *out) {
    ((rill_h5_file *)file)->asked = true;
    rill_h5_lock();
    return unlocked(rill_h5_describe(file, name, field, out));
}

static rill_status locate(void *file, const rill_entry *entry, rill_storage *out) {
    rill_h5_lock();
    return unlocked(rill_h5_locate(file, entry, out));
}

static rill_status attributes(void *file, const rill_attribute **out, size_t *count) {
    const rill_h5_file *const f = file;
    rill_h5_lock();
    return unlocked(rill_h5_attributes(f->id, f->probe, out, count));
}

void rill_private_hdf5_lock(void) {
    rill_h5_lock();
}

void rill_private_hdf5_unlock(void) {
    rill_h5_unlock();
}

int64_t rill_private_hdf5_netcdf(void *file) {
    rill_h5_file *const f = file;
    rill_h5_lock();
    const bool yes = rill_h5_is_netcdf(&f->inventory, f->id, f->probe);
    rill_h5_unlock();
    return yes ? f->id : -1;
}

const rill_format *rill_hdf5_format(void) {
    static const rill_format format = {"HDF5",   open_file, close_file, list,
                                       describe, locate,    attributes};
    return &format;
}

rill_stream rill_of_hdf5(const char *const *paths, size_t n, const rill_hdf5_options *options) {
    rill_hdf5_options o = {0};
    if (options && rill_adopt_struct(&o, sizeof o, RILL_SIZE_THROUGH(rill_hdf5_options, dropped),
                                     options, "options")) {
        rill_stream s = rill_empty(RILL_TYPE(double));
        return *rill_stream_fail(&s, RILL_ERR_ARGUMENT);
    }
    /* The usual refusal would advise a dtype, which this call does not take. */
    rill_format only = *rill_hdf5_format();
    only.open = open_or_fail;
    const rill_dataset_options all = {.struct_size = sizeof all,
                                      .formats = (const rill_format *[]){&only, NULL},
                                      .dataset = o.dataset,
                                      .field = o.field,
                                      .slice = o.slice,
                                      .raw = o.raw,
                                      .applied = o.applied,
                                      .dropped = o.dropped};
    return rill_of_datasets(paths, n, &all);
}
