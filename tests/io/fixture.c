#include "tests/io/fixture.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char folder[] = "rill-files-XXXXXX";

static int remove_entry(const char *path, const struct stat *info, int type, struct FTW *walk) {
    (void)info, (void)type, (void)walk;
    return remove(path);
}

static void remove_folder(void) {
    (void)nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

const char *fixture_path(const char *name) {
    static char paths[8][128];
    static size_t used;
    if (used == 0 && (!mkdtemp(folder) || atexit(remove_folder) != 0)) abort();
    char *path = paths[used++ % 8];
    (void)snprintf(path, sizeof paths[0], "%s/%s", folder, name);
    return path;
}

static FILE *create(const char *path) {
    (void)remove(path); /* truncating would make some file systems flush */
    FILE *file = fopen(path, "wb");
    if (!file) abort();
    return file;
}

static void finish(FILE *file, const void *data, size_t bytes) {
    if ((bytes && fwrite(data, bytes, 1, file) != 1) || fclose(file) != 0) abort();
}

const char *write_raw(const char *name, const void *data, size_t bytes) {
    const char *path = fixture_path(name);
    finish(create(path), data, bytes);
    return path;
}

const char *write_header(const char *name, int version, const char *header, const void *data,
                         size_t bytes) {
    const char *path = fixture_path(name);
    FILE *file = create(path);
    (void)fprintf(file, "\x93NUMPY%c%c", version, 0);
    for (int i = 0; i < (version == 1 ? 2 : 4); i++)
        (void)fputc((int)(strlen(header) >> (8 * i) & 255), file);
    (void)fputs(header, file);
    finish(file, data, bytes);
    return path;
}

const char *write_npy(const char *name, const char *descr, bool fortran, const char *shape,
                      const void *data, size_t bytes) {
    char *header;
    if (asprintf(&header, "{'descr': %s, 'fortran_order': %s, 'shape': %s, }\n", descr,
                 fortran ? "True" : "False", shape) < 0)
        abort();
    const char *path = write_header(name, strlen(header) < 65536 ? 1 : 2, header, data, bytes);
    free(header);
    return path;
}

rill_stream of_field(const char *path, const char *field) {
    const rill_file_options options = {.struct_size = sizeof options, .field = field};
    return rill_of_files(&path, 1, &options);
}

void check_file(const char *path, const char *field, rill_kind kind, const void *want, size_t n) {
    FOR_THREADS(threads) {
        rill_stream streams[2] = {of_field(path, field), of_field(path, field)};
        CHECK_OK(rill_stream_status(&streams[0]));
        CHECK_INT(rill_stream_type(&streams[0]).kind, kind);
        for (size_t i = 0; i < 2 && threads; i++)
            rill_grain(on_threads(&streams[i], threads), 1 + n / (size_t)(7 * threads));
        check_elements(streams[0], streams[1], want, n);
    }
}
