/* An extreme and its position, written to two places of the caller's. */
#ifndef RILL_COLLECTORS_LOCATING_H
#define RILL_COLLECTORS_LOCATING_H

#include <rill/order.h>

typedef struct rill_located_outputs {
    void *value; /* may be null */
    size_t size;
    uint64_t *position;
} rill_located_outputs;

/* As rill_locating_min or rill_locating_max, but its own result has no bytes. */
rill_collector *rill_locating_into(const rill_key *key, const void *ctx, bool greatest,
                                   rill_located_outputs outputs);

#endif
