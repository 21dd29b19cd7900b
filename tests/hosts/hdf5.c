/* HDF5 files that change in mid-run, and HDF5 among the host's threads and children. */
#include "io/hdf5/library.h"
#include "tests/hdf5/watch.h"
#include "tests/hosts/build.h"
#include "tests/hosts/child.h"
#include "tests/hosts/meddle.h"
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

static size_t meddling_filter(unsigned flags, size_t n, const unsigned settings[], size_t bytes,
                              size_t *room,
                              void **data) { // NOLINT(readability-non-const-parameter)
    (void)n, (void)settings, (void)room, (void)data;
    if (flags & H5Z_FLAG_REVERSE) spoil_mode();
    return bytes;
}

TEST(a_filter_may_change_the_floating_point_mode) {
    enum { COUNT = 64 };
    static const H5Z_class2_t filter = {H5Z_CLASS_T_VERS, 301,  1,    1,
                                        "meddle",         NULL, NULL, meddling_filter};
    double values[COUNT];
    for (size_t i = 0; i < COUNT; i++) values[i] = 0x1p-1074;
    const char *const path = fixture_path("meddled.h5");
    const hid_t file = new_file(path);
    const hid_t creation = must(H5Pcreate(H5P_DATASET_CREATE));
    must(H5Zregister(&filter) | H5Pset_chunk(creation, 1, &(hsize_t){COUNT}));
    must(H5Pset_filter(creation, filter.id, H5Z_FLAG_MANDATORY, 0, NULL));
    const hid_t space = must(H5Screate_simple(1, &(hsize_t){COUNT}, NULL));
    const hid_t data = create(file, "v", H5T_IEEE_F64LE, space, creation);
    must(H5Dwrite(data, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
    must(H5Dclose(data));
    must(H5Fclose(file));
    FOR_THREADS(t) {
        double sum = 0;
        rill_stream s = of_file(path);
        CHECK_OK(rill_sum_f64(on_threads(&s, t), &sum));
        CHECK_BITS(sum, 0x1p-1068);
    }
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
