/* Refusals, and what the library leaves behind: ids, memory and the caller's error handler. */
#include "tests/hdf5/watch.h"
#include "tests/support/scenario.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/syscall.h>
#include <unistd.h>

static const char *write_row(const char *name, hid_t stored) {
    const char *const path = fixture_path(name);
    must(H5Dclose(WRITE_ROW(path, stored, 1, 2, 3)));
    return path;
}

/* Ids of a kind are numbered in turn, so those between two new ones are all that were made. */
typedef struct marks {
    hid_t ids[3];
} marks;

static marks mark(void) {
    const marks m = {{H5Screate(H5S_SCALAR), H5Tcopy(H5T_NATIVE_INT), H5Pcreate(H5P_DATASET_XFER)}};
    must(H5Sclose(m.ids[0]) | H5Tclose(m.ids[1]) | H5Pclose(m.ids[2]));
    return m;
}

static void check_no_ids_since(marks before) {
    const marks after = mark();
    int open = 0;
    for (size_t i = 0; i < 3; i++) {
        CHECK(after.ids[i] > before.ids[i] + 1);
        for (hid_t id = before.ids[i]; id < after.ids[i]; id++) open += H5Iis_valid(id) > 0;
    }
    CHECK_INT(open, 0);
    CHECK_INT(H5Fget_obj_count(H5F_OBJ_ALL, H5F_OBJ_ALL), 0);
}

static void refuse_files(void) {
    const char *const ints = write_row("ints.h5", H5T_STD_I32LE);
    const char *const floats = write_row("floats.h5", H5T_IEEE_F32LE);
    const char *const longs = write_row("longs.h5", H5T_STD_I64LE);
    CHECK_OK(run(rill_of_hdf5((const char *[]){ints, floats}, 2, NULL)));
    CHECK_FAILS(run(rill_of_hdf5((const char *[]){longs, floats}, 2, NULL)), RILL_ERR_TYPE,
                "floats.h5 holds");
    CHECK_FAILS(run(OF_HDF5(ints, .dataset = "w")), RILL_ERR_TYPE, "no dataset 'w'; it has: v");
    CHECK_FAILS(run(OF_HDF5(ints, .field = "x")), RILL_ERR_TYPE, "no field 'x'");
    CHECK_FAILS(run(OF_HDF5(ints, .slice = "3")), RILL_ERR_ARGUMENT, "ints.h5");
    CHECK_FAILS(run(rill_of_hdf5(&ints, 0, NULL)), RILL_ERR_ARGUMENT, "no file was given");
    CHECK_FAILS(run(OF_HDF5(fixture_path("absent.h5"), .raw = true)), RILL_ERR_IO, "No such file");
    const char *const text = write_raw("text.h5", "1, 2, 3", 7);
    CHECK(rill_is_hdf5(ints) && !rill_is_hdf5(text));
    CHECK_FAILS(run(OF_HDF5(text, .raw = true)), RILL_ERR_FORMAT, "signature");
    CHECK_FAILS(run(OF_HDF5(write_raw("classic.nc", "CDF\1", 4), .raw = true)), RILL_ERR_FORMAT,
                "nccopy -k nc4");
    CHECK(truncate(floats, 1000) == 0);
    CHECK_FAILS(run(OF_HDF5(floats, .raw = true)), RILL_ERR_FORMAT, "truncated");
    const rill_stream early = OF_HDF5(ints, .raw = true);
    must(H5Dclose(WRITE_ROW(ints, H5T_STD_I32LE, 1)));
    CHECK_FAILS(run(early), RILL_ERR_IO, "while it was being read");
}

static herr_t count_error(hid_t stack, void *calls) {
    (void)stack;
    ++*(int *)calls;
    return 0;
}

TEST(refusals_leave_no_id_and_do_not_reach_the_callers_handler) {
    H5E_auto2_t usual = NULL;
    H5E_auto2_t now = NULL;
    void *usual_context = NULL;
    void *context = NULL;
    int calls = 0;
    const marks before = mark();
    must(H5Eget_auto2(H5E_DEFAULT, &usual, &usual_context));
    must(H5Eset_auto2(H5E_DEFAULT, count_error, &calls));
    refuse_files();
    must(H5Eget_auto2(H5E_DEFAULT, &now, &context));
    CHECK(now == count_error && context == &calls);
    CHECK_INT(calls, 0);
    must(H5Eset_auto2(H5E_DEFAULT, usual, usual_context));
    check_no_ids_since(before);
}

#ifndef H5_NO_DEPRECATED_SYMBOLS
static herr_t count_old_error(void *calls) {
    return count_error(H5E_DEFAULT, calls);
}

ISOLATED_TEST(old_handler) {
    static int calls;
    must(H5Eset_auto1(count_old_error, &calls));
    refuse_files();
    CHECK_INT(calls, 0);
    CHECK(H5Dclose(H5I_INVALID_HID) < 0);
    CHECK_INT(calls, 1);
}

TEST(a_handler_of_the_old_interface_is_kept) {
    CHECK(run_isolated("old_handler", NULL));
}
#endif

TEST(a_long_list_says_how_many_it_leaves_out) {
    const char *const path = fixture_path("many.h5");
    const hid_t file = new_file(path);
    for (int i = 0; i < 40; i++) {
        char name[100];
        (void)snprintf(name, sizeof name, "%098d", i);
        must(H5Dclose(add_dataset(file, name, H5T_STD_I8LE, (layout){.rank = 0}, 0, NULL)));
    }
    must(H5Fclose(file));
    CHECK_FAILS(run(OF_HDF5(path, .raw = true)), RILL_ERR_TYPE, "028 and 11 more");
}

static rill_status sum_twice(int threads) {
    const char *const path = fixture_path("masked.h5");
    uint64_t dropped = 0;
    rill_stream s = rill_of_hdf5((const char *[]){path, path}, 2, OPTIONS(.dropped = &dropped));
    rill_summary got = {0};
    const rill_status status = rill_summarize(rill_grain(on_threads(&s, threads), 1), &got);
    if (!status) CHECK(got.sum == 8 && dropped == 2);
    return status;
}

TEST(allocation_failures_are_clean) {
    for (int way = 0; way < 3; way++) {
        const layout l = {.rank = 1,
                          .shape = {3},
                          .chunk = {way ? 2 : 0},
                          .compressed = way,
                          .counted = way == 2};
        const hid_t d = write_dataset(fixture_path("masked.h5"), H5T_STD_I16BE, l,
                                      H5T_NATIVE_DOUBLE, DOUBLES(1, 2, 3));
        ADD_NUMBERS(d, "_FillValue", H5T_STD_I16BE, 2);
        add_text(d, "CLASS", "DIMENSION_SCALE", true);
        must(H5Dclose(d));
        const marks before = mark();
        fail_each_allocation(sum_twice);
        check_no_ids_since(before);
    }
}

TEST(workers_take_turns_and_hold_little) {
    const char *const path = fixture_path("unwritten.h5");
    const layout l = {.rank = 2, .shape = {1000, 4000}, .chunk = {1000, 10}};
    must(H5Dclose(write_dataset(path, H5T_IEEE_F64LE, l, 0, NULL)));
    rill_stream s = rill_of_hdf5((const char *[]){path, path, path}, 3, NULL);
    rill_summary got = {0};
    largest_allocation = 0;
    CHECK_OK(rill_summarize(rill_threads(&s, 8), &got));
    CHECK_INT(got.count, 12000000);
    CHECK_INT(overlapping_calls, 0);
    CHECK(largest_allocation > 0 && largest_allocation <= 1 << 20);
}

static int lock_error;

/* libhdf5 calls this one too. */
__attribute__((visibility("default"))) int flock(int fd, int operation) {
    if (!lock_error) return (int)syscall(SYS_flock, fd, operation);
    errno = lock_error;
    return -1;
}

ISOLATED_TEST(no_locks) {
    static const int errors[] = {524, ENOLCK, ENOSYS};
    const char *const path = fixture_path("unlocked.h5");
    const char *const view = fixture_path("view.h5");
    const layout l = {.rank = 1, .shape = {3}, .chunk = {2}, .counted = true};
    must(H5Dclose(write_dataset(path, H5T_STD_I8LE, l, H5T_NATIVE_DOUBLE, DOUBLES(1, 2, 3))));
    write_virtual(view, 3, (const char *[]){"unlocked.h5", NULL});
    for (size_t i = 0; i < 3; i++) {
        lock_error = errors[i];
        rill_stream s = OF_HDF5(path, .raw = true);
        CHECK_VALUES(*rill_grain(rill_threads(&s, 3), 1), 1, 2, 3);
        /* Whether a source opens is up to the version of libhdf5, but it never reads as fills. */
        rill_stream v = OF_HDF5(view, .raw = true);
        if (rill_stream_status(&v))
            CHECK_FAILS(run(v), RILL_ERR_IO, "HDF5_USE_FILE_LOCKING");
        else
            CHECK_VALUES(v, 1, 2, 3);
    }
    lock_error = EWOULDBLOCK;
    CHECK_FAILS(run(OF_HDF5(path, .raw = true)), RILL_ERR_FORMAT, strerror(EWOULDBLOCK));
}

TEST(a_file_system_may_lack_locks_but_a_writers_lock_holds) {
    CHECK(run_isolated("no_locks", "HDF5_USE_FILE_LOCKING=", NULL));
}
