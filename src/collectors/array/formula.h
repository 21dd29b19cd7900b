/* What one cell of an array keeps for its rill_op, and what it gives in the end. */
#ifndef RILL_COLLECTORS_ARRAY_FORMULA_H
#define RILL_COLLECTORS_ARRAY_FORMULA_H

#include "kernels/terms.h"
#include "pipeline/collector.h"
#include "saved/codec.h"

#include <rill/arrays.h>

/* The cell of an extreme. The greater score wins, and then the greater place. */
typedef struct rill_best {
    uint64_t score; /* see to_scores in kernels.h */
    uint64_t place; /* the position's complement, or 1 if that is not wanted, or 0 for no element */
} rill_best;

/* A collector whose states are cells. A cell is a rill_best, or else the components of a sum of
 * products or squares, a plain sum and a count, as far as it has them. Zeroed, it is empty.
 *
 * Its elements are *items*: the stream's own, or for an extreme a rill_best. */
typedef struct rill_formula {
    rill_collector base;
    rill_op op;
    rill_kind kind;      /* of the stream's numbers */
    uint32_t components; /* RILL_PRODUCT_COMPONENTS or 0 */
    uint32_t sums;       /* with those */
    bool counts;
    bool pairs;
    bool extreme;
    bool greatest;
    bool locates;
    bool integer; /* its results are */
} rill_formula;

enum {
    RILL_LARGEST_CELL = (RILL_PRODUCT_COMPONENTS + 1) * sizeof(rill_compact) + sizeof(uint64_t)
};

/* Fills in a zeroed formula, but for the kind. Fails unless `op` is a rill_op. */
rill_status rill_formula_make(rill_formula *f, rill_op op);
void rill_formula_bind(rill_formula *f, rill_kind kind);

static inline size_t rill_cell_size(const rill_formula *f) {
    return f->base.state.size;
}

static inline uint64_t rill_place_of(const rill_formula *f, uint64_t position) {
    return f->locates ? ~position : 1;
}

static inline void rill_best_add(rill_best *best, rill_best other) {
    if (other.score > best->score || (other.score == best->score && other.place > best->place))
        *best = other;
}

/* Writes the scores of n <= RILL_BATCH_MAX numbers to `out`, which has slack. */
void rill_formula_score(const rill_formula *f, const void *in, size_t n, uint64_t *out,
                        rill_ahead *ahead);

/* Feeds the sums with n elements: numbers x, or pairs of doubles x and y. */
rill_status rill_formula_add(const rill_formula *f, const rill_adder *products,
                             const rill_adder *plain, const void *x, const double *y, size_t n);

/* These take n cells side by side. The first leaves `from` fit only to be freed. */
rill_status rill_formula_merge(const rill_formula *f, void *to, void *from, size_t n);
rill_status rill_formula_round(const rill_formula *f, const void *cells, size_t n, double *out);
void rill_formula_free(const rill_formula *f, void *cells, size_t n);
void rill_formula_save(const rill_formula *f, const void *cells, size_t n, rill_encoder *out);
void rill_formula_load(const rill_formula *f, void *cells, size_t n, rill_decoder *in);

#endif
