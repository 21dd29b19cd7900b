/* A kernel's result for each cell of a box. One call covers many rows, however short they are. */
#include "base/error.h"
#include "pipeline/output.h"
#include "sources/box.h"

enum { PATCHES_PER_CALL = 32 };

typedef struct box_cells {
    rill_box_source base;
    rill_kernel kernel;
} box_cells;

typedef struct cell_reader {
    rill_box_reader base;
    rill_output out;
} cell_reader;

static rill_status open_reader(rill_reader *reader) {
    const rill_status status = rill_box_open(reader);
    if (status) return status;
    return rill_output_open(&((cell_reader *)reader)->out,
                            &((const box_cells *)reader->source)->kernel, reader->source->demand,
                            reader->worker, reader->capacity);
}

static rill_status advance(rill_reader *reader, size_t most, rill_batch *batch) {
    rill_box_reader *const r = (rill_box_reader *)reader;
    const void *const context = ((const box_cells *)reader->source)->kernel.context;
    const rill_output *const out = &((cell_reader *)reader)->out;
    rill_box_begin_batch(r, batch);
    reader->next += most;
    batch->count = most;
    rill_output_give(out, reader->worker, batch);
    for (size_t done = 0; done < most;) {
        rill_patch patches[PATCHES_PER_CALL];
        char *const to = out->data + done * out->step;
        size_t n = 0;
        for (; n < PATCHES_PER_CALL && done < most; n++) {
            rill_box_next_patch(r, most - done, &patches[n]);
            rill_box_number(r, &patches[n], done, batch);
            done += patches[n].rows * patches[n].length;
        }
        const rill_status status =
            rill_mended(((rill_cell_fn *)out->loop)(context, patches, n, to));
        if (status) return rill_fail_within(status, "%s", reader->source->ops->name);
    }
    rill_box_look_ahead(r, batch);
    return RILL_OK;
}

static const rill_source_ops ops = {.name = "tabulate_box",
                                    .reader_size = sizeof(cell_reader),
                                    .open = open_reader,
                                    .advance = advance,
                                    .layout = rill_box_layout,
                                    .indexes_before = rill_box_cells_before};

rill_stream rill_tabulate_box(const rill_box *box, const rill_cell *f, const void *ctx) {
    rill_kernel kernel;
    rill_box copy;
    rill_status status = rill_kernel_adopt(&kernel, f, ctx, RILL_TAKES_AND_MAKES);
    if (!status) status = rill_box_adopt(&copy, box, 1);
    if (!status && kernel.input.size != copy.rank * sizeof(size_t))
        status = rill_fail(RILL_ERR_TYPE, "%s takes %zu coordinates but the box has rank %zu",
                           kernel.name, kernel.input.size / sizeof(size_t), copy.rank);
    if (status) return rill_stream_failed(rill_fail_within(status, "%s", ops.name));
    box_cells *const s = rill_box_source_new(sizeof *s, &ops, kernel.output, &copy);
    if (s) {
        s->kernel = kernel;
        s->base.base.signature = rill_kernel_signature(&kernel);
    }
    return rill_stream_from((rill_source *)s);
}
