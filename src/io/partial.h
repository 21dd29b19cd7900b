#ifndef RILL_IO_PARTIAL_H
#define RILL_IO_PARTIAL_H

#include "io/part_format.h"
#include "pipeline/collector.h"

struct rill_partial {
    rill_collector *collector; /* bound */
    void *state;               /* null once a failure has spoilt it */
    void *spare;               /* null, or a second state, in which parcels merge */
    rill_shard_info shard;
    uint64_t counters[RILL_PARTIAL_COUNTERS];
};

/* Takes the collector, binds it, and gives it an empty state. */
rill_status rill_partial_new(rill_collector *c, rill_type input, rill_partial **out);

/* Sets the message of RILL_ERR_ARGUMENT for one that is null or spoilt. */
bool rill_partial_usable(const rill_partial *partial);

/* Whether its state has memory elsewhere, and its result is bare numbers that rill's own code
 * makes. Such a result is written in place, and is the same for any process. */
static inline bool rill_has_plain_large_result(const rill_collector *c) {
    return (c->state_owns || c->state_grows) && !c->signature && !rill_result_owns_memory(c);
}

/* Gives the outlet the part, but for its length and checksum. */
rill_status rill_partial_pour(const rill_partial *partial, const char *label, rill_outlet *outlet);

/* Adds a part that rill_part_open has checked. Messages are as there. */
rill_status rill_partial_add(rill_partial *partial, const rill_part_head *head,
                             rill_decoder *state);

#endif
