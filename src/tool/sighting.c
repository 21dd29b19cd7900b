#include "tool/sighting.h"

#include "tool/hash.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <linux/magic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/utsname.h>
#include <unistd.h>

enum { WANTED = STATX_INO | STATX_MTIME | STATX_BTIME };

/* An unknown kind counts as shared: the worst that follows is a refusal, which can be overridden.
 */
static bool is_local(uint32_t kind) {
    enum { XFS = 0x58465342, ZFS = 0x2fc12fc1, OVERLAY = 0x794c7630 }; /* older headers lack them */
    switch (kind) {
    case EXT4_SUPER_MAGIC:
    case XFS:
    case BTRFS_SUPER_MAGIC:
    case ZFS:
    case F2FS_SUPER_MAGIC:
    case TMPFS_MAGIC:
    case RAMFS_MAGIC:
    case SQUASHFS_MAGIC:
    case OVERLAY: return true;
    default: return false;
    }
}

static uint64_t with_text(uint64_t hash, const char *text) {
    return cli_hash(hash, text, strlen(text) + 1);
}

static uint64_t with_number(uint64_t hash, uint64_t number) {
    return cli_hash(hash, &number, sizeof number);
}

/* The number of a deleted inode is soon used again, so its time of birth goes with it. */
static uint64_t with_inode(uint64_t hash, const struct statx *file, bool local) {
    const bool born = file->stx_mask & STATX_BTIME;
    hash = with_number(hash, file->stx_ino);
    hash = with_number(hash, born ? (uint64_t)file->stx_btime.tv_sec : 0);
    if (!local) return hash; /* Clients number devices, and cut times, as they please. */
    hash = with_number(hash, born ? file->stx_btime.tv_nsec : 0);
    return with_number(hash, (uint64_t)file->stx_dev_major << 32 | file->stx_dev_minor);
}

/* Tasks that each get a /tmp of their own have equal paths to different copies, so on a node the
 * folder's inode stands for its path. */
static bool find_place(const char *path, uint64_t scope, bool local, uint64_t *out) {
    char real[PATH_MAX];
    struct statx folder;
    if (!realpath(path, real)) return false;
    *out = with_text(scope, local ? strrchr(real, '/') : real);
    if (!local) return true;
    if (statx(AT_FDCWD, dirname(real), 0, WANTED, &folder) != 0) return false;
    *out = with_inode(*out, &folder, local);
    return true;
}

static bool identify(int fd, const char *path, cli_sighting *out) {
    struct statx file;
    struct statfs system;
    struct utsname host;
    if (statx(fd, "", AT_EMPTY_PATH, WANTED, &file) || fstatfs(fd, &system) || uname(&host))
        return false;
    const uint32_t kind = (uint32_t)system.f_type;
    const bool local = is_local(kind);
    /* Nodes that are installed alike agree in all but their names. */
    const uint64_t scope = with_text(CLI_HASH_START, local ? host.nodename : "");
    out->modified = (cli_time){file.stx_mtime.tv_sec, file.stx_mtime.tv_nsec};
    out->identity[CLI_BY_INODE] = with_inode(with_number(scope, kind), &file, local);
    /* A file can be readable and yet have no path, as a deleted one under /dev/fd. */
    if (!find_place(path, scope, local, &out->identity[CLI_BY_PLACE]))
        out->identity[CLI_BY_PLACE] = out->identity[CLI_BY_INODE];
    return true;
}

/* Opening a file makes NFS ask the server, where stat may answer from its cache. */
rill_status cli_sight(const char *path, cli_sighting *out) {
    const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    const rill_status status =
        fd >= 0 && identify(fd, path, out)
            ? RILL_OK
            : rill_fail(RILL_ERR_IO, "%s: cannot be examined: %s", path, strerror(errno));
    if (fd >= 0) (void)close(fd);
    return status;
}
