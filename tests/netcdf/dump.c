/* For compare.py. `dump netcdf|hdf5 FILE` prints a line for each variable, with its name, whether
 * it holds numbers, and its shape. Given a variable's name too, it writes a line with the kind,
 * and then each element that is not dropped, after its 64-bit position. */
#include <rill.h>
#include <rill/netcdf.h>
#ifdef HAVE_HDF5
#include <rill/hdf5.h>
#endif

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static rill_status list(const rill_format *format, const char *path) {
    const rill_dataset_options options = {sizeof options,
                                          .formats = (const rill_format *[]){format, NULL}};
    rill_catalog *catalog = NULL;
    const rill_dataset *const *all = NULL;
    size_t n = 0;
    rill_status status = rill_catalog_open(path, &options, &catalog);
    if (!status) status = rill_catalog_list(catalog, &all, &n);
    for (size_t i = 0; i < n; i++) {
        printf("%s\t%d", all[i]->name, all[i]->stored != RILL_RECORD);
        for (size_t k = 0; k < all[i]->rank; k++)
            printf("\t%" PRIu64, all[i]->dimensions[k].length);
        putchar('\n');
    }
    rill_catalog_close(catalog);
    return status;
}

static rill_status write_batch(const void *size, void *state, const rill_batch *batch,
                               void *running) {
    (void)state, (void)running;
    const size_t bytes = *(const size_t *)size;
    for (size_t i = 0; i < batch->count; i++) {
        const uint64_t position = rill_batch_position(batch, i);
        if (!fwrite(&position, sizeof position, 1, stdout) ||
            !fwrite((const char *)batch->data + i * bytes, bytes, 1, stdout))
            return rill_fail(RILL_ERR_IO, "cannot write");
    }
    return RILL_OK;
}

RILL_COMBINER(do_nothing, int, left, right) {
    (void)left, (void)right;
}

static rill_status dump(rill_stream s) {
    const rill_type type = rill_stream_type(&s);
    const size_t size = type.size;
    const rill_accumulator accumulator = {.struct_size = sizeof accumulator,
                                          .input = type,
                                          .output = RILL_TYPE(int),
                                          .batch = {write_batch}};
    const rill_collector_def def = {.struct_size = sizeof def,
                                    .characteristics = RILL_POSITIONS,
                                    .accumulator = &accumulator,
                                    .combiner = do_nothing};
    int nothing;
    puts(rill_kind_name(type.kind));
    return rill_collect(&s, rill_collector_of(&def, &size), &nothing, sizeof nothing);
}

static rill_status run(const char *format, const char *path, const char *name) {
#ifdef HAVE_HDF5
    const rill_hdf5_options hdf5 = {sizeof hdf5, .dataset = name};
    if (!strcmp(format, "hdf5"))
        return name ? dump(rill_of_hdf5(&path, 1, &hdf5)) : list(rill_hdf5_format(), path);
#endif
    const rill_dataset_options options = {sizeof options, .dataset = name};
    if (strcmp(format, "netcdf") != 0) return rill_fail(RILL_ERR_ARGUMENT, "no such format");
    return name ? dump(rill_of_netcdf(&path, 1, &options)) : list(rill_netcdf_format(), path);
}

int main(int argc, char **argv) {
    if (argc < 3) return 2;
    if (run(argv[1], argv[2], argv[3]) == RILL_OK) return fclose(stdout) != 0;
    (void)fprintf(stderr, "%s\n", rill_last_error());
    return 1;
}
