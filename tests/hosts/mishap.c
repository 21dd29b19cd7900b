#include "tests/hosts/mishap.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static void must_hold(bool ok) {
    if (!ok) abort();
}

/* As when a program saves the file again. A file system's clock may be too coarse to tell. */
static void overwrite(const char *path, const struct stat *file) {
    const int fd = open(path, O_WRONLY | O_CLOEXEC);
    const struct timespec later[] = {file->st_atim, {.tv_sec = file->st_mtim.tv_sec + 2}};
    must_hold(pwrite(fd, &(double){0}, sizeof(double), file->st_size - 8) == sizeof(double));
    must_hold(futimens(fd, later) == 0 && close(fd) == 0);
}

/* Makes this process's descriptors of the file write-only, so that the next read fails. */
static void spoil_descriptors(const char *path, const struct stat *file) {
    const int spoilt = open(path, O_WRONLY | O_CLOEXEC);
    struct stat other;
    for (int fd = 0; fd < 256; fd++)
        if (fd != spoilt && fstat(fd, &other) == 0 && other.st_ino == file->st_ino &&
            other.st_dev == file->st_dev)
            must_hold(dup2(spoilt, fd) == fd);
    must_hold(close(spoilt) == 0);
}

void befall(mishap what, const char *path) {
    struct stat file;
    must_hold(stat(path, &file) == 0);
    if (what == SHRINKS) must_hold(truncate(path, file.st_size / 2) == 0);
    if (what == IS_OVERWRITTEN) overwrite(path, &file);
    if (what == CANNOT_BE_READ) spoil_descriptors(path, &file);
}

typedef struct fate {
    mishap what;
    const char *path;
    atomic_bool begun;
    atomic_bool done;
} fate;

/* Other workers wait, so that most of the file is still unread. */
RILL_CONSUMER_WITH(strike, double, x, fate *, f) {
    if ((*f)->done) return;
    if (!atomic_exchange(&(*f)->begun, true)) {
        befall((*f)->what, (*f)->path);
        (*f)->done = true;
    }
    while (!(*f)->done) (void)usleep(100);
}

void check_mishaps(const char *(*write)(const double *values),
                   rill_stream (*of)(const char *path)) {
    static double values[MISHAP_COUNT];
    for (size_t i = 0; i < MISHAP_COUNT; i++) values[i] = (double)i;
    for (mishap what = 0; what < MISHAPS; what++)
        /* Another worker could open a sound descriptor of its own. */
        for (int threads = 0; threads <= (what == CANNOT_BE_READ ? 0 : 2); threads += 2) {
            fate f = {.what = what, .path = write(values)};
            fate *const context = &f;
            double sum = -1;
            rill_stream s = of(f.path);
            rill_peek(on_threads(&s, threads), strike, &context);
            CHECK_THAT(CHECK_FAILS(rill_sum_f64(&s, &sum), RILL_ERR_IO, f.path),
                       "mishap %d on %d threads", what, threads);
            CHECK_BITS(sum, -1);
        }
}
