/* How a collector's keys are shared out once its state is large. See docs/architecture.md. */
#ifndef RILL_COLLECTORS_LARGE_SHARING_H
#define RILL_COLLECTORS_LARGE_SHARING_H

#include "collectors/group/merge.h"
#include "collectors/large/deferral.h"

enum { RILL_PARTITIONS = 1 << RILL_HASH_SPARE_BITS };

/* In bytes. To make and merge a slight state costs about as much as to add an element, and a bulky
 * one far more. */
enum { RILL_SLIGHT_STATE = 256, RILL_BULKY_STATE = 2 << 10 };

typedef struct rill_sharing rill_sharing;

/* Where a key's state is kept. Each call gets at most RILL_BATCH_MAX keys. */
typedef struct rill_addressing {
    bool keeps_arrivals; /* it matters when a key first came */
    /* Sets each key's partition. */
    void (*divide)(const rill_sharing *s, const void *keys, size_t n, uint16_t *partitions);
    /* As rill_group_table_number and rill_group_table_take, for a partition's table. */
    rill_status (*number)(const rill_sharing *s, rill_group_table *t, const rill_arriving_keys *in,
                          int32_t domain, uint32_t *ids);
    rill_status (*take)(const rill_sharing *s, rill_group_table *t, const rill_spoils *spoils,
                        int32_t domain);
} rill_addressing;

/* Any keys, in hash tables. */
extern const rill_addressing rill_by_hash;

/* Part of a collector, and zeroed with it. */
struct rill_sharing {
    rill_group_form form;        /* of a worker's own table */
    rill_group_form shared_form; /* of a partition's */
    const rill_addressing *addressing;
    rill_deferral deferral;
    bool guarded; /* workers keep no tables, and add to the partitions' at once */
    struct rill_exchange *_Atomic exchanges; /* a list, with one for each `side` of a worker */
};

#endif
