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

/* Writes the whole part into an empty encoder. */
rill_status rill_partial_write(const rill_partial *partial, const char *label, rill_encoder *e);

/* Adds a part that rill_part_open has checked. Messages are as there. */
rill_status rill_partial_add(rill_partial *partial, const rill_part_head *head,
                             rill_decoder *state);

#endif
