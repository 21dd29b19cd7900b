/* A file as libnetcdf has it open. It is opened and closed under rill_nc_lock. */
#ifndef RILL_IO_NETCDF_HANDLE_H
#define RILL_IO_NETCDF_HANDLE_H

#include <rill/status.h>

#include <stdbool.h>
#include <stddef.h>

typedef struct rill_nc_handle {
    int id;
    bool open;
    void *mapping; /* or null */
    size_t size;
} rill_nc_handle;

/* Of one of libnetcdf's results. The message reads on from the file's name. */
rill_status rill_nc_status(int result);

/* libnetcdf and libhdf5 crash if an allocation fails while they start or open a file. Taking the
 * lock starts the latter, so this comes first. */
rill_status rill_nc_check_room(void);

/* The bytes must outlast the handle. */
rill_status rill_nc_open_image(rill_nc_handle *handle, void *bytes, size_t size);

/* `held` says that libhdf5 has the file open already, and so will not try to lock it. */
rill_status rill_nc_open_file(rill_nc_handle *handle, const char *path, int fd, bool held);

/* Harmless if it is not open. */
void rill_nc_close(rill_nc_handle *handle);

#endif
