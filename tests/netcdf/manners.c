/* Odd names, file systems without locks, scarce memory and many files. */
#include "tests/netcdf/write.h"
#include "tests/support/scenario.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static int lock_error;

/* libhdf5 calls this one too. */
RILL_API int flock(int fd, int operation) {
    if (!lock_error) return (int)syscall(SYS_flock, fd, operation);
    errno = lock_error;
    return -1;
}

TEST(files_are_read_where_there_are_no_locks) {
    const char *const path = write_row("locks.nc", NC_NETCDF4, NC_INT, 2, VALUES(1, 2));
    int file;
    lock_error = ENOLCK;
    if (nc_open(path, NC_NOWRITE, &file) == NC_NOERR) {
        puts("libnetcdf needs no locks here, so this proves little");
        must(nc_close(file));
    }
    CHECK_VALUES(of_variable(path, NULL), 1, 2);
    lock_error = 524; /* ENOTSUPP, as some cluster file systems give */
    CHECK_VALUES(of_variable(path, NULL), 1, 2);
    lock_error = 0;
}

/* No name here has a host in it. To libnetcdf most would mean the decoy, a/b.nc. */
TEST(a_name_is_only_ever_a_local_file) {
    static const char *const names[] = {"a\\b.nc",   " a/b.nc",          "file:/a/b.nc",
                                        "[x]a/b.nc", "a/b.nc#mode=zarr", "a/b.nc?v",
                                        "c:/b.nc",   "a/\xe9 \n.nc"};
    static const char *const folders[] = {"a", " a", "file:", "file:/a", "[x]a", "c:"};
    const int home = open(".", O_RDONLY);
    for (size_t i = 0; i < RILL_LENGTH(folders); i++)
        CHECK(mkdir(fixture_path(folders[i]), 0700) == 0);
    FOR_VARIANTS(mode) {
        (void)write_row("a/b.nc", mode, NC_INT, 1, VALUES(9));
        for (size_t i = 0; i < RILL_LENGTH(names); i++) {
            const char *const made = write_row("new.nc", mode, NC_INT, 2, VALUES(1, 2));
            CHECK(rename(made, fixture_path(names[i])) == 0 && chdir(fixture_path(".")) == 0);
            CHECK_VALUES(of_variable(names[i], NULL), 1, 2);
            CHECK(fchdir(home) == 0);
        }
    }
    CHECK(close(home) == 0);
}

static const char *scarce_path;

static rill_status read_scarce(int threads) {
    double sum = 0;
    rill_stream s = of_variable(scarce_path, NULL);
    const rill_status status = rill_sum_f64(rill_drop_nan(on_threads(&s, threads)), &sum);
    if (!status) CHECK_BITS(sum, 4);
    return status;
}

TEST(each_allocation_may_fail) {
    static const char history[5000] = "long enough to be read in two pieces";
    FOR_FIRST_VARIANTS(mode, CLASSIC_VARIANTS + 1) {
        const int file = create(scarce_path = fixture_path("scarce.nc"), mode);
        int group = file;
        if (mode == NC_NETCDF4) must(nc_def_grp(file, "g", &group));
        const int t = dimension(file, "t", NC_UNLIMITED);
        const int v = DEFINE(group, "v", NC_FLOAT, t);
        (void)DEFINE(file, "t", NC_INT, t);
        must(nc_put_att_text(group, v, "history", sizeof history, history));
        must(nc_put_att_double(group, v, "missing_value", NC_FLOAT, 1, VALUES(2)));
        if (mode == NC_NETCDF4) must(nc_put_att_string(group, v, "s", 1, (const char *[]){"a"}));
        put(group, v, SHAPE(3), VALUES(1, 2, 3));
        must(nc_close(file));
        fail_each_allocation(read_scarce);
    }
}

TEST(a_stream_keeps_few_of_its_files_open) {
    enum { FILES = 300 };
    const char *const two[] = {write_row("one.nc", NC_CLOBBER, NC_FLOAT, 2, VALUES(1, 2)),
                               write_row("other.nc", NC_NETCDF4, NC_FLOAT, 1, VALUES(4))};
    const char *paths[FILES];
    for (size_t i = 0; i < FILES; i++) paths[i] = two[i % 2];
    struct rlimit before;
    CHECK(getrlimit(RLIMIT_NOFILE, &before) == 0);
    CHECK(setrlimit(RLIMIT_NOFILE, &(struct rlimit){64, before.rlim_max}) == 0);
    double sum = 0;
    rill_stream s = rill_of_netcdf(paths, FILES, NULL);
    CHECK_OK(rill_sum_f64(on_threads(&s, 3), &sum));
    CHECK_BITS(sum, 3.5 * FILES);
    CHECK(setrlimit(RLIMIT_NOFILE, &before) == 0);
}

TEST(a_netcdf4_file_that_is_cut_short_is_refused) {
    const char *const path = write_row("cut.nc", NC_NETCDF4, NC_INT, 2, VALUES(1, 2));
    CHECK(truncate(path, 1000) == 0);
    CHECK_FAILS(outcome(of_variable(path, NULL)), RILL_ERR_FORMAT, path);
}

static void *read_variable(void *path) {
    return outcome(of_variable(path, NULL)) ? NULL : path;
}

/* libnetcdf silences libhdf5 only on the thread that first called it. */
TEST(nothing_is_printed_on_another_thread) {
    const char *const path = write_row("quiet.nc", NC_NETCDF4, NC_FLOAT, 1, VALUES(1));
    const int log = open(fixture_path("log"), O_CREAT | O_WRONLY, 0600);
    const int saved = dup(STDERR_FILENO);
    pthread_t thread;
    void *result = NULL;
    CHECK(dup2(log, STDERR_FILENO) >= 0);
    CHECK(!pthread_create(&thread, NULL, read_variable, (void *)path) &&
          !pthread_join(thread, &result) && result);
    CHECK(dup2(saved, STDERR_FILENO) >= 0 && lseek(log, 0, SEEK_END) == 0);
    CHECK(close(saved) == 0 && close(log) == 0);
}
