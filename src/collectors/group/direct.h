/* A shortcut past hashing for integer keys that lie close together: their ids, indexed by key. */
#ifndef RILL_COLLECTORS_GROUP_DIRECT_H
#define RILL_COLLECTORS_GROUP_DIRECT_H

#include <rill/types.h>

/* Zeroed, it knows no key. Free `ids` afterwards. */
typedef struct rill_direct {
    uint32_t *ids; /* of the key base + i, wrapping at the key's width, or UINT32_MAX */
    uint64_t base;
    uint64_t span; /* a power of two */
    int64_t least; /* of the keys learnt, as in kernels/key.h */
    int64_t greatest;
    uint64_t lookups; /* the keys that it was asked for, which a table has to repay */
    size_t learnt;
    size_t most_bytes; /* that `ids` may take, unless 0. Its user may set this */
} rill_direct;

/* Sets each key's id and returns true, or returns false if it lacks any of them. */
bool rill_direct_find(rill_direct *d, rill_type type, const void *keys, size_t n, uint32_t *ids);

/* Catches up with `keys`, which are all of those known, by id. */
rill_status rill_direct_learn(rill_direct *d, rill_type type, const void *keys, size_t count);

#endif
