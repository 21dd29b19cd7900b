/* A zip of two arrays of doubles, which needs no plan or chain for its sides. Where columns will
 * do, it lends both as they are. */
#include "kernels/strided_copy.h"
#include "sources/zip.h"

#include <rill/moments.h>

typedef struct zipped_arrays {
    rill_source base;
    const double *arrays[RILL_ZIP_SIDES];
    rill_pipeline *owned[RILL_ZIP_SIDES];
} zipped_arrays;

static rill_status open_reader(rill_reader *reader) {
    return reader->source->demand.columns ? RILL_OK : rill_buffered_open(reader);
}

static rill_status advance(rill_reader *reader, size_t most, rill_batch *batch) {
    const zipped_arrays *const z = (const zipped_arrays *)reader->source;
    const size_t first = reader->next;
    double *const pairs = rill_buffered_yield(reader, most, batch);
    if (z->base.demand.columns) {
        batch->data = z->arrays[0] + first;
        reader->worker->form = (rill_form){
            .columns = true, .pitch = (uintptr_t)z->arrays[1] - (uintptr_t)z->arrays[0]};
        return RILL_OK;
    }
    for (size_t side = 0; side < RILL_ZIP_SIDES; side++)
        rill_copy_strided(pairs + side, sizeof(rill_pair), z->arrays[side] + first, sizeof(double),
                          sizeof(double), most);
    return RILL_OK;
}

static void destroy(rill_source *source) {
    for (size_t side = 0; side < RILL_ZIP_SIDES; side++)
        rill_pipeline_free(((zipped_arrays *)source)->owned[side]);
}

static const rill_source_ops ops = {.name = "zip",
                                    .reader_size = sizeof(rill_buffered_reader),
                                    .open = open_reader,
                                    .advance = advance,
                                    .destroy = destroy};

rill_source *rill_zip_arrays(const double *x, const double *y, uint64_t n, rill_pipeline ***owned) {
    zipped_arrays *const z =
        rill_source_new(sizeof *z, &ops, RILL_TYPE(rill_pair), RILL_FLAGS_ARRAY, n);
    if (!z) return NULL;
    z->arrays[0] = x;
    z->arrays[1] = y;
    z->base.lends_columns = true;
    rill_source_follow(&z->base, x, sizeof *x);
    if (y != x) rill_source_follow(&z->base, y, sizeof *y);
    if (owned) *owned = z->owned;
    return &z->base;
}
