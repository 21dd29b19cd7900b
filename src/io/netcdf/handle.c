#include "io/netcdf/handle.h"

#include <errno.h>
#include <limits.h>
#include <netcdf.h>
#include <netcdf_mem.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>

enum { ROOM = 4 << 20 };

rill_status rill_nc_status(int result) {
    if (result == NC_NOERR) return RILL_OK;
    if (result == NC_ENOMEM || result == ENOMEM)
        return rill_fail(RILL_ERR_NO_MEMORY, "out of memory");
    return rill_fail(result > 0 ? RILL_ERR_IO : RILL_ERR_FORMAT, "cannot be read: %s",
                     nc_strerror(result));
}

rill_status rill_nc_check_room(void) {
    void *const room = mmap(NULL, ROOM, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return rill_nc_status(room == MAP_FAILED || munmap(room, ROOM) ? NC_ENOMEM : NC_NOERR);
}

static rill_status opened(rill_nc_handle *handle, int result) {
    handle->open = result == NC_NOERR;
    if (result) rill_nc_close(handle);
    return rill_nc_status(result);
}

rill_status rill_nc_open_image(rill_nc_handle *handle, void *bytes, size_t size) {
    return opened(handle, nc_open_mem("/rill", NC_NOWRITE, size, bytes, &handle->id));
}

static rill_status open_mapped(rill_nc_handle *handle, int fd) {
    struct stat file;
    if (fstat(fd, &file) != 0) return rill_nc_status(errno);
    void *const mapping = mmap(NULL, (size_t)file.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
    if (mapping == MAP_FAILED) return rill_nc_status(errno);
    *handle = (rill_nc_handle){.mapping = mapping, .size = (size_t)file.st_size};
    return rill_nc_open_image(handle, mapping, handle->size);
}

static bool has_locks(int fd) {
    return flock(fd, LOCK_SH | LOCK_NB) == 0 ? flock(fd, LOCK_UN) == 0 : errno == EWOULDBLOCK;
}

/* libnetcdf takes many names for URLs, but no canonical one. It turns a backslash into a slash, and
 * cannot be told to take no lock, so in those cases it is given no name at all. */
rill_status rill_nc_open_file(rill_nc_handle *handle, const char *path, int fd, bool held) {
    char canonical[PATH_MAX];
    if (!realpath(path, canonical) || strchr(canonical, '\\') || !(held || has_locks(fd)))
        return open_mapped(handle, fd);
    return opened(handle, nc_open(canonical, NC_NOWRITE, &handle->id));
}

void rill_nc_close(rill_nc_handle *handle) {
    if (handle->open) (void)nc_close(handle->id);
    if (handle->mapping) (void)munmap(handle->mapping, handle->size);
    *handle = (rill_nc_handle){0};
}
