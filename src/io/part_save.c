/* A part is written under a hidden name and renamed once it is on the disk, so that neither a
 * killed job nor a full disk leaves half a part where a merge, or a shell's pattern, would find it.
 */
#include "base/clock.h"
#include "io/partial.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Closes the descriptor. Returns 0 or the error number. */
static int write_all(int fd, const uint8_t *bytes, size_t size) {
    int error = 0;
    while (size && !error) {
        const ssize_t written = write(fd, bytes, size);
        if (written < 0) {
            error = errno == EINTR ? 0 : errno;
            continue;
        }
        bytes += written;
        size -= (size_t)written;
    }
    if (!error && fsync(fd) != 0) error = errno;
    return close(fd) != 0 && !error ? errno : error;
}

static int write_atomically(const char *path, const uint8_t *bytes, size_t size) {
    const char *const slash = strrchr(path, '/');
    char hidden[PATH_MAX];
    /* Hosts that share a file system can have equal process ids, but hardly equal clocks too. */
    const int length =
        snprintf(hidden, sizeof hidden, "%.*s.rill-%d-%" PRIx64,
                 slash ? (int)(slash + 1 - path) : 0, path, (int)getpid(), rill_now());
    if (length < 0 || (size_t)length >= sizeof hidden) return ENAMETOOLONG;
    const int fd = open(hidden, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (fd < 0) return errno;
    int error = write_all(fd, bytes, size);
    if (!error && rename(hidden, path) != 0) error = errno;
    if (error) (void)unlink(hidden);
    return error;
}

rill_status rill_save_part(const rill_partial *partial, const char *path, const char *label) {
    struct stat old;
    if (!path) return rill_fail(RILL_ERR_ARGUMENT, "the part's path is null");
    if (stat(path, &old) == 0 && !S_ISREG(old.st_mode))
        return rill_fail(RILL_ERR_IO, "%s: cannot be saved, as it is not a regular file", path);
    rill_encoder e = {0};
    rill_status status = rill_partial_write(partial, label ? label : "", &e);
    errno = status ? 0 : write_atomically(path, e.bytes, e.size);
    if (errno) {
        char cause[128];
        status = rill_fail(RILL_ERR_IO, "%s: cannot be saved: %s", path,
                           strerror_r(errno, cause, sizeof cause));
    }
    free(e.bytes);
    return status;
}
