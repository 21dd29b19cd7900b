/* What the two sources over a box share. Their indexes count the box's cells, while their positions
 * and followed arrays go by the flat index in the whole array. */
#ifndef RILL_SOURCES_BOX_H
#define RILL_SOURCES_BOX_H

#include "pipeline/source.h"

#include <rill/view.h>

typedef struct rill_box_source {
    rill_source base;
    rill_box box;
    size_t pitch[RILL_MAX_BOX_RANK]; /* of each axis, in cells */
} rill_box_source;

typedef struct rill_box_reader {
    rill_reader base;
    uint64_t *offsets; /* null unless positions are wanted */
    /* The cell that the next patch starts at, which is the box's number `cell`. */
    uint64_t cell;
    size_t index;
    size_t at[RILL_MAX_BOX_RANK];
} rill_box_reader;

/* Copies the box. Fails unless it is well formed, and its whole array of `cell_size` bytes a cell
 * could exist. */
rill_status rill_box_adopt(rill_box *box, const rill_box *given, size_t cell_size);

/* A source of `size` bytes over a checked box, or null with the message set. */
void *rill_box_source_new(size_t size, const rill_source_ops *ops, rill_type type,
                          const rill_box *box);

/* These serve as its operations. */
uint64_t rill_box_cells_before(const rill_source *source, uint64_t index);
rill_status rill_box_open(rill_reader *reader);
rill_status rill_box_layout(const rill_source *source, rill_layout *out);

/* Moves to the reader's next cell, and gives the batch its position. */
void rill_box_begin_batch(rill_box_reader *r, rill_batch *batch);

/* Takes the largest patch of at most `most` >= 1 cells that starts at the present one. */
void rill_box_next_patch(rill_box_reader *r, size_t most, rill_patch *patch);

/* Records, if positions are wanted, those of a patch that starts at element `first` of the batch.
 */
void rill_box_number(const rill_box_reader *r, const rill_patch *patch, size_t first,
                     rill_batch *batch);

/* Asks for what follows a finished batch to be prefetched. */
void rill_box_look_ahead(const rill_box_reader *r, const rill_batch *batch);

#endif
