#include "io/hdf5/buffer.h"

#include "base/arith.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

rill_status rill_h5_reserve(rill_h5_buffer *buffer, size_t bytes) {
    if (buffer->data && bytes <= buffer->room) return RILL_OK;
    /* Compressed chunks differ a little in size. */
    const size_t room = rill_add_saturating(bytes, buffer->data ? bytes / 4 : 1);
    free(buffer->data);
    *buffer = (rill_h5_buffer){malloc(room), room};
    return buffer->data ? RILL_OK : rill_h5_no_memory();
}

rill_status rill_h5_read_bytes(int fd, uint64_t offset, size_t bytes, uint8_t *to) {
    for (size_t done = 0; done < bytes;) {
        const ssize_t got = pread(fd, to + done, bytes - done, (off_t)(offset + done));
        if (got > 0)
            done += (size_t)got;
        else if (!got || errno != EINTR)
            return rill_fail(RILL_ERR_IO, "cannot be read: %s",
                             got ? strerror(errno) : "it ends too soon");
    }
    return RILL_OK;
}
