/* Elements in memory along axes of any strides. They are lent where they lie side by side, and are
 * otherwise packed a batch at a time. */
#ifndef RILL_SOURCES_LATTICE_H
#define RILL_SOURCES_LATTICE_H

#include "kernels/axis.h"
#include "pipeline/source.h"

#include <rill/view.h>

/* For shorter rows, a batch's fixed cost is more than that of a copy. */
enum { RILL_LENT_ROW_BYTES = 2048 };

typedef struct rill_lattice {
    const char *first;
    rill_type type;
    uint64_t count;
    uint64_t below; /* how far the elements start before `first`, */
    uint64_t above; /* and after it */
    uint32_t rank;  /* 0 if there are none */
    bool dense;     /* each row is an aligned array */
    bool streams;   /* it is worth prefetching, and no source follows it */
    rill_axis axis[RILL_MAX_BOX_RANK];
} rill_lattice;

/* For a checked type and rank. Fails if the elements could not exist. */
rill_status rill_lattice_make(rill_lattice *l, const void *first, rill_type type, size_t rank,
                              const size_t *shape, const ptrdiff_t *strides);

/* Makes it part of the source's digest, and has the source follow it if it can. */
void rill_lattice_serve(rill_lattice *l, rill_source *source);

bool rill_lattice_reads(const rill_lattice *l, rill_bytes bytes);
rill_status rill_lattice_layout(const rill_lattice *l, rill_layout *out);

/* Zeroed, it is at the first element. */
typedef struct rill_lattice_reader {
    const rill_lattice *lattice;
    char *packed;
    uint64_t index;
    rill_odometer at;
} rill_lattice_reader;

rill_status rill_lattice_open(rill_lattice_reader *r, const rill_lattice *l, rill_reader *owner);

/* Moves to an element, and returns how many of `most` to read so that a long row can be lent. */
size_t rill_lattice_seek(rill_lattice_reader *r, uint64_t index, size_t most);

/* The next n elements, which last until the next call. */
const void *rill_lattice_read(rill_lattice_reader *r, size_t n, rill_ahead *ahead);

/* Whether it is doubles in rows that are best lent several at a time. */
bool rill_lattice_has_rows(const rill_lattice *l);

/* For such a one, gives the batch up to `most` elements from `index` on, in the worker's form. */
void rill_lattice_lend_rows(rill_lattice_reader *r, uint64_t index, size_t most, rill_batch *batch,
                            rill_worker *worker);

#endif
