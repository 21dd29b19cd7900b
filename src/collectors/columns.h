/* For collectors of records of doubles, which work on a column at a time. */
#ifndef RILL_COLLECTORS_COLUMNS_H
#define RILL_COLLECTORS_COLUMNS_H

#include "collectors/account.h"

/* Two neighbouring columns. The second is null if the record ends with the first. */
typedef struct rill_columns {
    const double *first;
    const double *second;
    _Alignas(RILL_CACHE_LINE) double room[2][RILL_ACCOUNT_BLOCK];
} rill_columns;

/* Cuts off the front of *rest, which is what is left of the worker's batch, as many elements as
 * rill_columns_read takes. */
rill_batch rill_columns_take(rill_batch *rest, size_t size, const rill_worker *worker);

/* Finds columns k and k + 1 of such a piece, and copies them out if it is in rows. That is one of
 * the `passes` among which the worker's prefetching is yet to be shared. */
void rill_columns_read(rill_columns *out, const rill_batch *piece, size_t width, size_t k,
                       rill_worker *worker, size_t passes);

#endif
