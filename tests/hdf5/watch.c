#include "tests/hdf5/watch.h"

#include "base/memory.h"

#include <math.h>

atomic_int overlapping_calls;
atomic_int library_opens;
atomic_int library_reads;
atomic_size_t largest_allocation;
static atomic_int inside;

void *watched_malloc(size_t bytes) {
    return watched_calloc(bytes, 1);
}

void *watched_calloc(size_t count, size_t size) {
    if (count * size > largest_allocation) largest_allocation = count * size;
    return rill_calloc(count, size);
}

static void enter(void) {
    if (inside++) overlapping_calls++;
}

static hid_t leave(hid_t result) {
    inside--;
    return result;
}

hid_t watched_open(const char *path, unsigned flags, hid_t access) {
    library_opens++;
    enter();
    return leave(H5Fopen(path, flags, access));
}

herr_t watched_close(hid_t file) {
    enter();
    return (herr_t)leave(H5Fclose(file));
}

herr_t watched_read(hid_t data, hid_t type, hid_t in_memory, hid_t in_file, hid_t transfer,
                    void *out) {
    library_reads++;
    enter();
    return (herr_t)leave(H5Dread(data, type, in_memory, in_file, transfer, out));
}

bool check_values(rill_stream s, const double *want, size_t n) {
    rill_array got;
    if (!CHECK_OK(rill_to_array(rill_as_f64(&s), &got))) return false;
    const double *const values = got.data;
    bool same = CHECK_INT(got.count, n);
    for (size_t i = 0; i < n && same; i++)
        if (isnan(want[i]) ? !isnan(values[i]) : values[i] != want[i])
            same = CHECK_THAT(false, "element %zu is %g, not %g", i, values[i], want[i]);
    rill_array_free(&got);
    return same;
}
