/* A state that is a count and several exact sums. They are of full width, which is fastest, unless
 * there is a state for each group. */
#ifndef RILL_COLLECTORS_BANK_H
#define RILL_COLLECTORS_BANK_H

#include "kernels/wide.h"
#include "pipeline/codec.h"
#include "pipeline/collector.h"

/* No call adds more terms to one of `many` banks. */
enum { RILL_BANK_BLOCK = 512 };

typedef struct rill_bank {
    _Alignas(rill_int128) uint64_t count; /* the sums follow */
} rill_bank;

/* The first member of a collector whose states are banks. */
typedef struct rill_banker {
    rill_collector base;
    size_t sums;
} rill_banker;

/* Never null. Its `combine`, `destroy`, `save` and `load` are those below. */
rill_collector *rill_banker_new(const rill_collector_ops *ops, size_t sums);
void rill_banker_bind(rill_collector *c, rill_type result);
rill_status rill_bank_combine(const rill_collector *c, void *left, void *right);
void rill_bank_destroy(const rill_collector *c, void *state);
void rill_bank_save(const rill_collector *c, void *state, rill_encoder *out);
void rill_bank_load(const rill_collector *c, void *state, rill_decoder *in);

/* Adds to one sum each x[i], or each x[i] * y[i] if y is not null. */
rill_status rill_bank_add(const rill_collector *c, rill_bank *bank, size_t sum, const double *x,
                          const double *y, size_t n, rill_ahead *ahead);

/* One sum at full width, which is either the bank's own or written to `room`. */
const rill_wide *rill_bank_sum(const rill_collector *c, rill_bank *bank, size_t sum,
                               rill_wide *room);

#endif
