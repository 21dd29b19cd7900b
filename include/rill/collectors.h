/* Collectors that keep elements or text, and those that are made of other collectors. A maker owns
 * the collectors that it is given, copies its descriptors and strings, and borrows its contexts.
 * They nest up to RILL_MAX_NESTING deep, and each grouping takes about 5 KiB of a worker's stack.
 */
#ifndef RILL_COLLECTORS_H
#define RILL_COLLECTORS_H

#include <rill/collector.h>
#include <rill/gather.h>
#include <rill/node.h>

RILL_BEGIN_DECLS

/* The elements in order, as a rill_array. By itself it is rill_to_array. Inside another collector
 * its lists are copied as they are joined, the longest by one thread. */
RILL_API rill_collector *rill_to_list(void);

/* Takes `const char *` elements, none null, and gives a `char *` to release with free(): the
 * prefix, the elements in order with the separator between them, and the suffix. Null stands for
 * "". */
RILL_API rill_collector *rill_joining(const char *separator, const char *prefix,
                                      const char *suffix);

/* Give `downstream` f's result for each element, the elements that satisfy p, or what f emits for
 * each element. Positions are those of the elements. The result is downstream's. */
RILL_API rill_collector *rill_mapping(const rill_mapper *f, const void *ctx,
                                      rill_collector *downstream);
RILL_API rill_collector *rill_filtering(const rill_predicate *p, const void *ctx,
                                        rill_collector *downstream);
RILL_API rill_collector *rill_flat_mapping(const rill_multi_mapper *f, const void *ctx,
                                           rill_collector *downstream);

/* Gives f of c's result. That result is freed afterwards, so f must copy what it keeps of it. */
RILL_API rill_collector *rill_collecting_and_then(rill_collector *c, const rill_mapper *f,
                                                  const void *ctx);

/* rill_teeing takes a greater n for a mistake, and does not read the array. */
#define RILL_MAX_BRANCHES 1000000

/* Runs n >= 1 collectors in one pass. The result is a struct with a member for each one's result,
 * in order. If any of them fails, all do.
 *
 *     struct { uint64_t count; double sum; } both;
 *     rill_collector *parts[] = {rill_counting(), rill_summing()};
 *     rill_collect(&s, rill_teeing(parts, 2), &both, sizeof both);
 *
 * Free each member that owns memory with its own call. Inside a grouping, the grouping's does it.
 */
RILL_API rill_collector *rill_teeing(rill_collector *const *collectors, size_t n);

RILL_END_DECLS

#endif
