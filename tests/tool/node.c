/* Linked into the tool, it puts that on a node of the environment's making: NODE is its name, and
 * KIND that of its file system in hexadecimal. DEVICE, INODE, BORN and NANOSECONDS, if set, are
 * those of all files and folders. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/utsname.h>

/* NOLINTBEGIN(*-reserved-identifier,cert-dcl*,readability-identifier-naming): the linker's names */
__typeof__(uname) __wrap_uname;
__typeof__(fstatfs) __wrap_fstatfs;
__typeof__(statx) __real_statx, __wrap_statx;

static unsigned long long setting(const char *name, int base, unsigned long long otherwise) {
    const char *const text = getenv(name);
    return text ? strtoull(text, NULL, base) : otherwise;
}

int __wrap_uname(struct utsname *host) {
    *host = (struct utsname){0};
    (void)snprintf(host->nodename, sizeof host->nodename, "node%llu", setting("NODE", 10, 0));
    return 0;
}

int __wrap_fstatfs(int fd, struct statfs *system) {
    (void)fd;
    *system = (struct statfs){.f_type = (long)setting("KIND", 16, 0xef53)};
    return 0;
}

int __wrap_statx(int fd, const char *path, int flags, unsigned wanted, struct statx *file) {
    if (__real_statx(fd, path, flags, wanted, file) != 0) return -1;
    file->stx_mask |= STATX_BTIME;
    file->stx_btime = (struct statx_timestamp){.tv_sec = (long long)setting("BORN", 10, 0)};
    file->stx_dev_minor = (unsigned)setting("DEVICE", 10, 0);
    file->stx_ino = setting("INODE", 10, file->stx_ino);
    file->stx_mtime.tv_nsec = (unsigned)setting("NANOSECONDS", 10, file->stx_mtime.tv_nsec);
    return 0;
}
/* NOLINTEND(*-reserved-identifier,cert-dcl*,readability-identifier-naming) */
