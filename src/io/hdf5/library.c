#include "io/hdf5/library.h"

#include "base/fpenv.h"

#include <rill/numa.h>

#include <errno.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/mman.h>

/* The caller's error printer, which either of two interfaces may have set. */
static struct {
    H5E_auto2_t printer;
    void *context;
    unsigned is_v2;
#ifndef H5_NO_DEPRECATED_SYMBOLS
    H5E_auto1_t old_printer;
#endif
} callers;

/* libhdf5 loads and runs filters, which may be anybody's code. */
static rill_fpenv outer;

void rill_h5_lock(void) {
    rill_lock_formats();
    rill_fpenv_enter(&outer);
    (void)H5Eauto_is_v2(H5E_DEFAULT, &callers.is_v2);
    if (callers.is_v2) {
        (void)H5Eget_auto2(H5E_DEFAULT, &callers.printer, &callers.context);
        (void)H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
        return;
    }
#ifndef H5_NO_DEPRECATED_SYMBOLS
    (void)H5Eget_auto1(&callers.old_printer, &callers.context);
    (void)H5Eset_auto1(NULL, NULL);
#endif
}

void rill_h5_unlock(void) {
    (void)H5Eclear2(H5E_DEFAULT);
    if (callers.is_v2) (void)H5Eset_auto2(H5E_DEFAULT, callers.printer, callers.context);
#ifndef H5_NO_DEPRECATED_SYMBOLS
    if (!callers.is_v2) (void)H5Eset_auto1(callers.old_printer, callers.context);
#endif
    rill_fpenv_leave(&outer);
    rill_unlock_formats();
}

typedef struct cause {
    char text[256];
    bool no_memory;
    bool no_lock;
} cause;

static herr_t keep_deepest(unsigned depth, const H5E_error2_t *error, void *out) {
    static const char marker[] = "error message = '";
    if (depth || !error->desc) return 0;
    ((cause *)out)->no_memory = error->min_num == H5E_NOSPACE || error->min_num == H5E_CANTALLOC;
    ((cause *)out)->no_lock = strstr(error->desc, "unable to lock file");
    /* A failed system call is described in several lines, of which only these words matter. */
    const char *const quoted = strstr(error->desc, marker);
    const char *const text = quoted ? quoted + strlen(marker) : error->desc;
    (void)snprintf(((cause *)out)->text, sizeof((cause *)out)->text, "%.*s",
                   (int)strcspn(text, quoted ? "'" : ""), text);
    return 0;
}

rill_status rill_h5_fail(rill_status status, const char *what) {
    cause c = {.text = "libhdf5 gave no cause"};
    (void)H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_deepest, &c);
    return rill_fail(c.no_memory ? RILL_ERR_NO_MEMORY : status, "%s: %s%s", what, c.text,
                     c.no_lock ? "; if no program is writing it, set HDF5_USE_FILE_LOCKING=FALSE"
                               : "");
}

static bool has_room(void) {
    enum { BYTES = 4 << 20 };
    void *const room =
        mmap(NULL, BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return room != MAP_FAILED && munmap(room, BYTES) == 0;
}

rill_status rill_h5_check_room(void) {
    return has_room() || (rill_trim() > 0 && has_room()) ? RILL_OK : rill_h5_no_memory();
}

/* A lock that a writer holds is another matter, and is respected. */
static bool lacks_locks(int fd) {
    if (flock(fd, LOCK_SH | LOCK_NB) != 0) return errno != EWOULDBLOCK;
    (void)flock(fd, LOCK_UN);
    return false;
}

rill_status rill_h5_open(const char *path, int fd, hid_t *out) {
    static const char refusal[] = "cannot be opened as HDF5 or netCDF-4";
    if ((*out = H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT)) >= 0) return RILL_OK;
#if H5_VERSION_GE(1, 12, 1) || (H5_VERSION_GE(1, 10, 7) && !H5_VERSION_GE(1, 11, 0))
    if (lacks_locks(fd)) {
        const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
        (void)H5Pset_file_locking(access, false, true);
        *out = H5Fopen(path, H5F_ACC_RDONLY, access);
        const rill_status status = *out < 0 ? rill_h5_fail(RILL_ERR_FORMAT, refusal) : RILL_OK;
        (void)H5Pclose(access);
        return status;
    }
#else
    if (lacks_locks(fd))
        return rill_fail(RILL_ERR_IO, "cannot be locked; set HDF5_USE_FILE_LOCKING=FALSE");
#endif
    return rill_h5_fail(RILL_ERR_FORMAT, refusal);
}

int rill_h5_descriptor(hid_t file) {
    unsigned intent = 0;
    void *handle = NULL;
    const hid_t access = H5Fget_access_plist(file);
    const bool found = H5Pget_driver(access) == H5FD_SEC2 && H5Fget_intent(file, &intent) >= 0 &&
                       !(intent & H5F_ACC_RDWR) && H5Fget_vfd_handle(file, access, &handle) >= 0;
    (void)H5Pclose(access);
    return found ? *(const int *)handle : -1;
}

uint64_t rill_h5_address(hid_t object) {
    hobj_ref_t address = 0;
    return H5Rcreate(&address, object, ".", H5R_OBJECT, H5I_INVALID_HID) < 0 ? 0 : address;
}
