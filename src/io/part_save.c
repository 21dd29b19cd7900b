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
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PIECE = 1 << 20 };

typedef struct writer {
    rill_outlet outlet;
    const char *path;
    int fd;
    uint64_t size; /* so far */
    uint32_t checksum;
} writer;

static rill_status unsaved(const writer *w, int error) {
    char cause[128];
    return rill_fail(RILL_ERR_IO, "%s: cannot be saved: %s", w->path,
                     strerror_r(error, cause, sizeof cause));
}

static rill_status write_at(const writer *w, const void *bytes, size_t size, uint64_t offset) {
    for (size_t done = 0; done < size;) {
        const ssize_t written =
            pwrite(w->fd, (const char *)bytes + done, size - done, (off_t)(offset + done));
        if (written < 0 && errno != EINTR) return unsaved(w, errno);
        if (written > 0) done += (size_t)written;
    }
    return RILL_OK;
}

static rill_status take(rill_outlet *outlet, const uint8_t *bytes, size_t size) {
    writer *const w = (writer *)outlet;
    w->checksum = rill_part_checksum(w->checksum, bytes, size);
    w->size += size;
    return write_at(w, bytes, size, w->size - size);
}

static rill_status seal_and_sync(const writer *w) {
    const rill_part_seal seal = rill_part_seal_of(w->checksum, w->size);
    rill_status status = write_at(w, &seal.checksum, sizeof seal.checksum, w->size);
    if (!status) status = write_at(w, &seal.length, sizeof seal.length, RILL_PART_LENGTH_AT);
    return !status && fsync(w->fd) != 0 ? unsaved(w, errno) : status;
}

static rill_status write_atomically(const rill_partial *partial, const char *path,
                                    const char *label) {
    writer w = {.outlet = {take, PIECE}, .path = path};
    const char *const slash = strrchr(path, '/');
    char hidden[PATH_MAX];
    /* Hosts that share a file system can have equal process ids, but hardly equal clocks too. */
    const int length =
        snprintf(hidden, sizeof hidden, "%.*s.rill-%d-%" PRIx64,
                 slash ? (int)(slash + 1 - path) : 0, path, (int)getpid(), rill_now());
    if (length < 0 || (size_t)length >= sizeof hidden) return unsaved(&w, ENAMETOOLONG);
    w.fd = open(hidden, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (w.fd < 0) return unsaved(&w, errno);
    rill_status status = rill_partial_pour(partial, label, &w.outlet);
    if (!status) status = seal_and_sync(&w);
    if (close(w.fd) != 0 && !status) status = unsaved(&w, errno);
    if (!status && rename(hidden, path) != 0) status = unsaved(&w, errno);
    if (status) (void)unlink(hidden);
    return status;
}

rill_status rill_save_part(const rill_partial *partial, const char *path, const char *label) {
    struct stat old;
    if (!path) return rill_fail(RILL_ERR_ARGUMENT, "the part's path is null");
    if (stat(path, &old) == 0 && !S_ISREG(old.st_mode))
        return rill_fail(RILL_ERR_IO, "%s: cannot be saved, as it is not a regular file", path);
    if (!rill_partial_usable(partial)) return RILL_ERR_ARGUMENT;
    return write_atomically(partial, path, label ? label : "");
}
