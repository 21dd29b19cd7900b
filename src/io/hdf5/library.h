/* Calling libhdf5. All that is declared in this folder needs the lock unless it says otherwise, and
 * its messages read on from the file's name. */
#ifndef RILL_IO_HDF5_LIBRARY_H
#define RILL_IO_HDF5_LIBRARY_H

#include "io/format.h"
#include "io/hdf5/buffer.h"

#include <hdf5.h>

/* Takes rill_lock_formats. While it is held, libhdf5 prints no errors. */
void rill_h5_lock(void);
void rill_h5_unlock(void);

/* Fails with the cause of the last call to libhdf5, which any other call would forget. */
rill_status rill_h5_fail(rill_status status, const char *what);

/* Without the lock, before a file is opened: libhdf5 crashes if an allocation fails meanwhile. */
rill_status rill_h5_check_room(void);

/* `fd` is the same file. */
rill_status rill_h5_open(const char *path, int fd, hid_t *out);

/* The descriptor through which libhdf5 reads a file, or -1 if this process is writing it. */
int rill_h5_descriptor(hid_t file);

/* Of the object's header, which is what a reference to it holds; or 0. */
uint64_t rill_h5_address(hid_t object);

#endif
