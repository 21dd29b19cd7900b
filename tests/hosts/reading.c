/* Files that shrink, change or fail under a running stream. */
#include "collectors/quantiles/narrow.h"
#include "tests/hosts/mishap.h"
#include "tests/io/fixture.h"

#include <errno.h>
#include <stdatomic.h>
#include <unistd.h>

static const char *raw_file(const double *values) {
    return write_raw("a.bin", values, MISHAP_COUNT * sizeof *values);
}

static rill_stream of_raw(const char *path) {
    return rill_of_raw(path, "f64");
}

static const char *npy_file(const double *values) {
    return write_npy("a.npy", "'<f8'", false, "(512, 1024)", values, MISHAP_COUNT * sizeof *values);
}

static rill_stream of_slice(const char *path) {
    const rill_file_options options = {.struct_size = sizeof options, .slice = "::2, ::-1"};
    return rill_of_files(&path, 1, &options);
}

TEST(a_raw_file_in_mid_run) {
    check_mishaps(raw_file, of_raw);
}

TEST(an_npy_file_in_mid_run) {
    check_mishaps(npy_file, rill_of_npy);
    check_mishaps(npy_file, of_slice);
}

/* The linker sends the library's reads here. The one that counts down to 0 meets the trouble. */
typedef enum trouble { DISK_ERROR, TRUNCATION, INTERRUPTION, SHORT_READ, TROUBLES } trouble;
static trouble coming;
static const char *victim;
static atomic_long countdown;

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names
ssize_t __real_pread(int fd, void *to, size_t n, off_t offset);
ssize_t __wrap_pread(int fd, void *to, size_t n, off_t offset);

ssize_t __wrap_pread(int fd, void *to, size_t n, off_t offset) {
    if (--countdown != 0) return __real_pread(fd, to, n, offset);
    if (coming == SHORT_READ) return __real_pread(fd, to, (n + 1) / 2, offset);
    if (coming == TRUNCATION)
        return truncate(victim, offset) ? -1 : __real_pread(fd, to, n, offset);
    errno = coming == DISK_ERROR ? EIO : EINTR;
    return -1;
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

enum { COUNT = 2003, MIDDLE = COUNT / 2 };

static const char *scrambled_file(void) {
    static double values[COUNT];
    for (size_t i = 0; i < COUNT; i++) values[i] = (double)(i * 700 % COUNT);
    return write_npy("b.npy", "'<f8'", false, "(2003,)", values, sizeof values);
}

/* `result` must give MIDDLE. Returns the number of reads in a run that meets no trouble. */
static long trouble_each_read(const char *(*write)(void),
                              rill_status (*result)(int threads, double *out), int threads) {
    long n = 0;
    for (coming = 0; coming < TROUBLES; coming++) {
        bool met = true;
        for (n = 0; met; n += met) {
            double got = -1;
            victim = write();
            countdown = n + 1;
            const rill_status status = result(threads, &got);
            met = atomic_exchange(&countdown, 0) <= 0;
            const bool fatal = met && coming <= TRUNCATION;
            CHECK_FAILS(status, fatal ? RILL_ERR_IO : RILL_OK, fatal ? victim : "");
            CHECK_BITS(got, fatal ? -1 : MIDDLE);
        }
    }
    return n;
}

static rill_status median(int threads, double *out) {
    rill_stream s = rill_of_npy(victim);
    return rill_median(rill_grain(on_threads(&s, threads), 1024), out);
}

TEST(each_read_of_a_quantiles_passes_may_go_wrong) {
    const size_t usual = rill_narrowing_room;
    const long one_pass = trouble_each_read(scrambled_file, median, 0);
    rill_narrowing_room = 4;
    CHECK(trouble_each_read(scrambled_file, median, 0) > one_pass + 1);
    CHECK(trouble_each_read(scrambled_file, median, 2) > one_pass + 1);
    rill_narrowing_room = usual;
}

static const char *part_file(void) {
    rill_partial *partial = NULL;
    const char *const path = fixture_path("a.part");
    rill_stream s = rill_range(0, COUNT);
    CHECK_OK(rill_collect_partial(&s, rill_averaging(), &partial));
    CHECK_OK(rill_save_part(partial, path, ""));
    rill_partial_free(partial);
    return path;
}

static rill_status merged_mean(int threads, double *out) {
    (void)threads;
    rill_partial *partial = NULL;
    const rill_status status = rill_merge_parts(&victim, 1, rill_averaging(), &partial);
    return status ? status : rill_partial_finish(partial, out, sizeof *out);
}

TEST(each_read_of_a_merge_may_go_wrong) {
    CHECK(trouble_each_read(part_file, merged_mean, 0) > 1);
}
