/* A zip owns the pipelines of its two sides. If element i of each can be made from index i alone,
 * it is indexed too. Otherwise it pulls both in step. */
#ifndef RILL_SOURCES_ZIP_H
#define RILL_SOURCES_ZIP_H

#include "exec/plan.h"
#include "sources/buffered.h"

enum { RILL_ZIP_SIDES = 2 };

typedef struct rill_zip_source {
    rill_source base;
    rill_pipeline *sides[RILL_ZIP_SIDES];
    bool strict; /* the sides must end together, and only pulling them can tell */
    /* Once an indexed zip is prepared. */
    rill_run *run; /* holds the plans */
    rill_plan plans[RILL_ZIP_SIDES];
} rill_zip_source;

extern const rill_source_ops rill_zip_indexed_ops;
extern const rill_source_ops rill_zip_pulled_ops;

/* The pairs of x[i] and y[i], or null. Unless `owned` is null, it is set to two places for
 * pipelines that the source is to free. */
rill_source *rill_zip_arrays(const double *x, const double *y, uint64_t n, rill_pipeline ***owned);

/* The failure of a strict zip whose `side` is longer than the other, which has `pairs` elements. */
rill_status rill_zip_refuse_longer(const rill_pipeline *longer, size_t side, uint64_t pairs);

void rill_zip_destroy(rill_source *source);

/* Gives a rill_buffered_reader its buffer, whose padding is zeroed here and never written. */
rill_status rill_zip_open_buffer(rill_reader *reader);

/* Under a demand for places, fails unless a side's batch has the positions of the pairs from
 * `first` on. Only this can tell of a reversed slice, or of a caller's reader with an order of its
 * own. */
rill_status rill_zip_check_places(const rill_reader *reader, size_t first, const rill_batch *batch);

/* Copies a batch of one side into the buffer's pairs, from pair `first` on. */
void rill_zip_place(rill_reader *reader, size_t side, size_t first, const rill_batch *batch);

#endif
