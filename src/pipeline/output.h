/* Where a kernel that makes elements puts a batch of them: in rows, or else in columns. */
#ifndef RILL_PIPELINE_OUTPUT_H
#define RILL_PIPELINE_OUTPUT_H

#include "pipeline/kernel.h"
#include "pipeline/source.h"

/* No batch that a kernel makes in columns holds more elements. */
enum { RILL_COLUMN_MAX = 512 };
_Static_assert(RILL_COLUMN_MAX <= RILL_COLUMN_PITCH_, "a column has room");

typedef struct rill_output {
    rill_any_fn *loop; /* the one of the kernel's that writes it */
    char *data;
    size_t step; /* from where the loop puts one element to where it puts the next */
    bool columns;
} rill_output;

/* Takes room for `capacity` elements from the worker's arena. */
static inline rill_status rill_output_open(rill_output *out, const rill_kernel *k,
                                           rill_demand demand, rill_worker *worker,
                                           size_t capacity) {
    const bool columns = demand.columns && k->columns;
    *out = (rill_output){columns ? k->columns : k->batch,
                         rill_arena_alloc(&worker->arena, columns ? RILL_COLUMN_PITCH_ : capacity,
                                          k->output.size, k->output.align),
                         columns ? sizeof(double) : k->output.size, columns};
    return out->data ? RILL_OK : RILL_ERR_NO_MEMORY;
}

/* Makes the output the data of the worker's present batch. */
static inline void rill_output_give(const rill_output *out, rill_worker *worker,
                                    rill_batch *batch) {
    batch->data = out->data;
    worker->form =
        (rill_form){.columns = out->columns, .pitch = RILL_COLUMN_PITCH_ * sizeof(double)};
}

#endif
