/* A state that is a count and several exact sums. They are of full width, which is fastest, unless
 * there is a state for each group. */
#ifndef RILL_COLLECTORS_ACCOUNT_H
#define RILL_COLLECTORS_ACCOUNT_H

#include "kernels/wide.h"
#include "pipeline/collector.h"
#include "saved/codec.h"

/* No call adds more terms to one of `many` accounts. */
enum { RILL_ACCOUNT_BLOCK = 512 };

typedef struct rill_account {
    _Alignas(rill_int128) uint64_t count; /* the sums follow */
} rill_account;

/* The first member of a collector whose states are accounts. */
typedef struct rill_accountant {
    rill_collector base;
    size_t sums;
} rill_accountant;

/* Never null. Its `combine`, `destroy`, `save` and `load` are those below. */
rill_collector *rill_accountant_new(const rill_collector_ops *ops, size_t sums);
void rill_accountant_bind(rill_collector *c, rill_type result);
rill_status rill_account_combine(const rill_collector *c, void *left, void *right);
void rill_account_destroy(const rill_collector *c, void *state);
void rill_account_save(const rill_collector *c, void *state, rill_encoder *out);
void rill_account_load(const rill_collector *c, void *state, rill_decoder *in);

/* Adds to one sum each x[i], or each x[i] * y[i] if y is not null. */
rill_status rill_account_add(const rill_collector *c, rill_account *account, size_t sum,
                             const double *x, const double *y, size_t n, rill_ahead *ahead);

/* One sum at full width, which is either the account's own or written to `room`. */
const rill_wide *rill_account_sum(const rill_collector *c, rill_account *account, size_t sum,
                                  rill_wide *room);

#endif
