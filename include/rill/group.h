/* Collectors that share elements out by key.
 *
 * Numeric keys are equal as in natural order: -0.0 differs from 0.0, and all NaNs are one key,
 * which the result holds as NAN. Record keys are equal if their bytes are: see rill_key for their
 * padding. A null `key` makes each element its own key, as in rill_distinct. Each key is made once.
 *
 * Every maker copies its descriptors, borrows `ctx`, and owns `downstream`, which may be any
 * collector, another grouping too. The result is a rill_groups. Groups come in order of first
 * appearance at any thread count, and each downstream sees its elements as it would see a stream of
 * them, with their positions in the whole stream. If a downstream cannot finish, the message names
 * the key, unless that is a record. More than 2^32 - 1 groups are RILL_ERR_LIMIT. */
#ifndef RILL_GROUP_H
#define RILL_GROUP_H

#include <rill/collector.h>

RILL_BEGIN_DECLS

/* Keys of `key_type` and their results of `value_type`, which it owns. Zeroed, it is empty. Threads
 * may read it at once. */
typedef struct rill_groups {
    size_t count;
    const void *keys; /* an array of `count` keys */
    void *values;     /* the downstream's result for each; null in a set */
    rill_type key_type;
    rill_type value_type;
    struct rill_groups_store *private_store;
    uint64_t reserved[2];
} rill_groups;

/* The value of the key at `key`, or null if there is none, in constant expected time. In a set it
 * returns the set's copy of the key. With text keys, `key` is the text itself. Zero a padded key
 * with memset before you set its members. */
RILL_API void *rill_groups_find(const rill_groups *groups, const void *key);

/* Frees the groups with all that their keys and values own, and zeroes *groups. To keep a value
 * that is one of rill's own results, copy it out and zero it first. Harmless on null, and twice. */
RILL_API void rill_groups_free(rill_groups *groups);

/* Collects the elements of each key with `downstream`. Once there are many groups the workers share
 * one table, unless `downstream` depends on the order of its elements. */
RILL_API rill_collector *rill_grouping_by(const rill_key *key, const void *ctx,
                                          rill_collector *downstream);

/* The same for keys of type const char *, which are equal if their NUL-terminated texts are. A text
 * must last as long as its element's batch, and the result owns a copy. A null text is
 * RILL_ERR_ARGUMENT. */
RILL_API rill_collector *rill_grouping_by_text(const rill_key *key, const void *ctx,
                                               rill_collector *downstream);

/* As rill_grouping_by, with the groups in no stated order, so that the stream need keep none unless
 * `downstream` depends on it. If it does not, workers also share each state that is large or may
 * grow, however few the groups are. That saves memory, but they take turns at it. */
RILL_API rill_collector *rill_grouping_by_concurrent(const rill_key *key, const void *ctx,
                                                     rill_collector *downstream);

/* Always two groups, with the bool keys false and then true. So an empty side is RILL_ERR_EMPTY if
 * `downstream` needs an element. */
RILL_API rill_collector *rill_partitioning_by(const rill_predicate *p, const void *ctx,
                                              rill_collector *downstream);

/* The different elements, as keys with no values. For padded records see <rill/distinct.h>. */
RILL_API rill_collector *rill_to_set(void);

/* One value for each key: what `value` makes of the element, or the element if that is null. The
 * values of equal keys are reduced in encounter order by `merge`, which must be associative. If it
 * is null they are RILL_ERR_DUPLICATE_KEY, for the earliest key that repeats anywhere. All three
 * kernels get `ctx`. */
RILL_API rill_collector *rill_to_map(const rill_key *key, const rill_mapper *value,
                                     const rill_reducer *merge, const void *ctx);

RILL_END_DECLS

#endif
