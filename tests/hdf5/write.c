#include "tests/hdf5/write.h"

#include <stdlib.h>
#include <string.h>

enum { TALLY = 300 }; /* among the numbers kept for tests */

atomic_int chunks_decoded;

hid_t must(hid_t result) {
    if (result < 0) abort();
    return result;
}

static size_t tally(unsigned flags, size_t n, const unsigned settings[], size_t bytes, size_t *room,
                    void **data) {
    (void)n, (void)settings, (void)room, (void)data;
    if (flags & H5Z_FLAG_REVERSE) chunks_decoded++;
    return bytes;
}

hid_t new_file(const char *path) {
    return must(H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
}

hid_t create(hid_t file, const char *name, hid_t stored, hid_t space, hid_t creation) {
    const hid_t data =
        must(H5Dcreate2(file, name, stored, space, H5P_DEFAULT, creation, H5P_DEFAULT));
    must(H5Pclose(creation) | H5Sclose(space));
    return data;
}

void write_virtual(const char *path, hsize_t each, const char *const *sources) {
    hsize_t n = 0;
    while (sources[n]) n++;
    const hid_t file = new_file(path);
    const hid_t space = must(H5Screate_simple(1, &(hsize_t){n * each}, NULL));
    const hid_t part = must(H5Screate_simple(1, &each, NULL));
    const hid_t creation = must(H5Pcreate(H5P_DATASET_CREATE));
    for (hsize_t i = 0; i < n; i++) {
        must(H5Sselect_hyperslab(space, H5S_SELECT_SET, &(hsize_t){i * each}, NULL, &each, NULL));
        must(H5Pset_virtual(creation, space, sources[i], "v", part));
    }
    must(H5Dclose(create(file, "v", H5T_IEEE_F64LE, space, creation)));
    must(H5Sclose(part) | H5Fclose(file));
}

hid_t add_dataset(hid_t file, const char *name, hid_t stored, layout l, hid_t given,
                  const void *values) {
    static const H5Z_class2_t filter = {H5Z_CLASS_T_VERS, TALLY, 1, 1, "tally", NULL, NULL, tally};
    const hid_t space = must(H5Screate_simple(l.rank, l.shape, NULL));
    const hid_t creation = must(H5Pcreate(H5P_DATASET_CREATE));
    if (l.chunk[0]) must(H5Pset_chunk(creation, l.rank, l.chunk));
    if (l.unfilled) must(H5Pset_fill_time(creation, H5D_FILL_TIME_NEVER));
    if (l.compressed) {
        must(H5Pset_shuffle(creation));
        must(H5Pset_deflate(creation, 1));
    }
    if (l.counted) {
        must(H5Zregister(&filter));
        must(H5Pset_filter(creation, TALLY, H5Z_FLAG_MANDATORY, 0, NULL));
    }
    const hid_t data = create(file, name, stored, space, creation);
    if (values) must(H5Dwrite(data, given, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
    return data;
}

hid_t write_dataset(const char *path, hid_t stored, layout l, hid_t given, const void *values) {
    const hid_t file = new_file(path);
    const hid_t data = add_dataset(file, "v", stored, l, given, values);
    must(H5Fclose(file));
    return data;
}

void add_attribute(hid_t data, const char *name, hid_t stored, hsize_t n, hid_t given,
                   const void *values) {
    const hid_t space = must(H5Screate_simple(1, &n, NULL));
    const hid_t attribute = must(H5Acreate2(data, name, stored, space, H5P_DEFAULT, H5P_DEFAULT));
    must(H5Awrite(attribute, given, values));
    must(H5Aclose(attribute));
    must(H5Sclose(space));
}

void add_text(hid_t data, const char *name, const char *text, bool variable) {
    const hid_t type = must(H5Tcopy(H5T_C_S1));
    must(H5Tset_size(type, variable ? H5T_VARIABLE : strlen(text)));
    add_attribute(data, name, type, 1, type, variable ? (const void *)&text : text);
    must(H5Tclose(type));
}
