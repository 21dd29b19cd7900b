#include "tests/hdf5/watch.h"

#include "base/memory.h"

#include <string.h>

atomic_int overlapping_calls;
atomic_size_t largest_allocation;
static atomic_int inside;

void *watched_malloc(size_t bytes) {
    return watched_calloc(bytes, 1);
}

void *watched_calloc(size_t count, size_t size) {
    if (count * size > largest_allocation) largest_allocation = count * size;
    return rill_calloc(count, size);
}

char *watched_strdup(const char *text) {
    return rill_may_allocate(1) ? strdup(text) : NULL;
}

static void enter(void) {
    if (inside++) overlapping_calls++;
}

static hid_t leave(hid_t result) {
    inside--;
    return result;
}

hid_t watched_open(const char *path, unsigned flags, hid_t access) {
    enter();
    return leave(H5Fopen(path, flags, access));
}

herr_t watched_close(hid_t file) {
    enter();
    return (herr_t)leave(H5Fclose(file));
}

herr_t watched_read(hid_t data, hid_t type, hid_t in_memory, hid_t in_file, hid_t transfer,
                    void *out) {
    enter();
    return (herr_t)leave(H5Dread(data, type, in_memory, in_file, transfer, out));
}
