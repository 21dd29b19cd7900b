/* HDF5 files that change in mid-run, and HDF5 among the host's threads and children. */
#include "io/hdf5/library.h"
#include "tests/hdf5/watch.h"
#include "tests/hosts/build.h"
#include "tests/hosts/child.h"
#include "tests/hosts/mishap.h"
#include "tests/support/harness.h"

#include <pthread.h>
#include <stdio.h>

static const char *write_values(const double *values, hsize_t chunk) {
    const char *const path = fixture_path("a.h5");
    const layout l = {.rank = 1, .shape = {MISHAP_COUNT}, .chunk = {chunk}};
    (void)remove(path);
    must(H5Dclose(write_dataset(path, H5T_IEEE_F64LE, l, H5T_NATIVE_DOUBLE, values)));
    return path;
}

static const char *contiguous(const double *values) {
    return write_values(values, 0);
}

static const char *chunked(const double *values) {
    return write_values(values, 1 << 14);
}

static rill_stream of_file(const char *path) {
    return rill_of_hdf5(&path, 1, NULL);
}

TEST(a_dataset_in_mid_run) {
    check_mishaps(contiguous, of_file);
    check_mishaps(chunked, of_file);
}

static const char *row;

static bool sums_right(void) {
    double sum = 0;
    rill_stream s = of_file(row);
    return !rill_sum_f64(rill_grain(rill_threads(&s, 2), 1), &sum) && sum == 6;
}

static hid_t write_row(void) {
    row = fixture_path("row.h5");
    return WRITE_ROW(row, H5T_IEEE_F64LE, 1, 2, 3);
}

TEST(the_host_may_go_on_writing_a_file_that_it_has_open) {
    const hid_t data = write_row();
    double sum = 0;
    rill_stream s = of_file(row);
    ADD_NUMBERS(data, "step", H5T_STD_I32LE, 7);
    must(H5Fflush(data, H5F_SCOPE_LOCAL));
    CHECK_OK(rill_sum_f64(&s, &sum));
    CHECK_BITS(sum, 6);
    must(H5Dclose(data));
}

static void *sum_often(void *right) {
    for (int round = 0; round < 20; round++) *(atomic_int *)right += sums_right();
    return NULL;
}

TEST(several_pthreads_read_one_file_on_a_small_stack) {
    must(H5Dclose(write_row()));
    pthread_t thread;
    atomic_int right = 0;
    pthread_attr_t small;
    CHECK(pthread_attr_init(&small) == 0 &&
          pthread_attr_setstacksize(&small, (size_t)USUAL << 10) == 0);
    if (!CHECK(pthread_create(&thread, &small, sum_often, &right) == 0)) return;
    (void)sum_often(&right);
    CHECK(pthread_join(thread, NULL) == 0 && pthread_attr_destroy(&small) == 0);
    CHECK_INT(right, 40);
    CHECK_INT(overlapping_calls, 0);
}

TEST(a_fork_while_another_thread_holds_the_lock) {
    must(H5Dclose(write_row()));
    CHECK(succeeds_beside_lock(sums_right, rill_h5_lock, rill_h5_unlock));
}
