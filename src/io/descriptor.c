#include "io/descriptor.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static rill_status fail_with_errno(const char *action) {
    return rill_fail(RILL_ERR_IO, "cannot be %s: %s", action, strerror(errno));
}

static rill_status examine(int fd, rill_stamp *stamp) {
    struct stat info;
    if (fstat(fd, &info) != 0) return fail_with_errno("examined");
    if (S_ISDIR(info.st_mode))
        return rill_fail(RILL_ERR_IO, "is a folder (a directory); name the files in it");
    if (!S_ISREG(info.st_mode))
        return rill_fail(RILL_ERR_IO, "is a %s, not a regular file; save the data to a file first",
                         S_ISFIFO(info.st_mode) ? "pipe" : "device");
    *stamp = (rill_stamp){(uint64_t)info.st_size, info.st_mtim};
    return RILL_OK;
}

rill_status rill_file_open(const char *path, int *fd, rill_stamp *stamp) {
    /* Without O_NONBLOCK, opening a pipe would wait for a writer. */
    do *fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
    while (*fd < 0 && errno == EINTR);
    if (*fd < 0) return fail_with_errno("opened");
    const rill_status status = examine(*fd, stamp);
    if (status != RILL_OK) rill_file_close(fd);
    return status;
}

rill_status rill_file_reopen(const char *path, int *fd, const rill_stamp *stamp) {
    rill_stamp now = {0};
    rill_status status = rill_file_open(path, fd, &now);
    if (status == RILL_OK && stamp) status = rill_stamp_check(stamp, &now);
    if (status != RILL_OK) rill_file_close(fd);
    return status;
}

rill_status rill_file_check(int fd, const rill_stamp *stamp) {
    rill_stamp now = {0};
    const rill_status status = examine(fd, &now);
    return status == RILL_OK ? rill_stamp_check(stamp, &now) : status;
}

rill_status rill_file_read(int fd, void *to, size_t n, uint64_t offset) {
    for (size_t done = 0; done < n;) {
        const ssize_t got = pread(fd, (char *)to + done, n - done, (off_t)(offset + done));
        if (got == 0)
            return rill_fail(RILL_ERR_IO,
                             "shrank while it was being read: byte %" PRIu64 " is gone",
                             offset + done);
        if (got > 0)
            done += (size_t)got;
        else if (errno != EINTR)
            return fail_with_errno("read");
    }
    return RILL_OK;
}

void rill_file_close(int *fd) {
    if (*fd >= 0) (void)close(*fd);
    *fd = -1;
}
