/* What librill exports for librill-mpi alone. It is no part of the API. */
#ifndef RILL_IO_TOGETHER_H
#define RILL_IO_TOGETHER_H

#include <rill/loop.h>
#include <rill/partial.h>

/* rill_malloc of base/memory.h. */
RILL_API void *rill_private_allocate(size_t count, size_t size);

/* As rill_partial_finish, but `agree` has the last word, and *out is written only if it succeeds.
 */
RILL_API rill_status rill_private_finish_together(rill_partial *partial, void *out, size_t size,
                                                  rill_status (*agree)(const void *team,
                                                                       rill_status own),
                                                  const void *team);

/* A partial passes through the outlet and the inlet of saved/codec.h. A usable one takes in what
 * it receives as rill_partial_absorb or rill_partial_replace would, but stays of its own shard. */
struct rill_outlet;
struct rill_inlet;
RILL_API rill_status rill_private_partial_send(const rill_partial *partial,
                                               struct rill_outlet *outlet);
RILL_API rill_status rill_private_partial_receive(rill_partial *partial, struct rill_inlet *inlet,
                                                  bool replace);

/* A small partial result in a fixed size. It carries only those that merge in any order, and that
 * merge and finish with no memory and none of the caller's code, so that what succeeds on one rank
 * succeeds on all. Zeroed, it carries none. */
typedef struct rill_parcel {
    uint16_t size;  /* of the saved state, or 0 if there is none */
    uint16_t plain; /* it has none, but one rank may finish for all and send them the bytes */
    uint32_t shape; /* tells apart collectors whose saved states look alike */
    uint64_t counters[RILL_PARTIAL_COUNTERS];
    uint32_t shard; /* a digest of the shard that all are of, or 0 if they differ */
    uint8_t state[332];
} rill_parcel;

/* Puts the partial into a zeroed parcel, if it can be carried. */
RILL_API rill_status rill_private_parcel_pack(rill_partial *partial, rill_parcel *parcel);

/* Adds `from` to `into`, which then carries nothing if either did not, if they do not match, or if
 * the merge is too large. `packed` is this process's partial, or null if that was not carried. */
RILL_API void rill_private_parcel_merge(rill_partial *packed, const rill_parcel *from,
                                        rill_parcel *into);

/* Gives a packed partial what the parcel carries, if anything. Where different shards have met,
 * it now stands for a whole job. */
RILL_API rill_status rill_private_parcel_unpack(rill_partial *packed, const rill_parcel *parcel);

/* Whether `out` suits a partial's result. */
RILL_API rill_status rill_private_check_result(const rill_partial *partial, const void *out,
                                               size_t size);

/* Finishes a partial into an `out` that suits it. An unpacked one needs no allocation. */
RILL_API rill_status rill_private_finish_in_place(rill_partial *partial, void *out);

/* How a total is spread over integers that can be added with no carries. The first counts its
 * infinities, and the rest are signed digits of `bits` bits. */
typedef struct rill_spread {
    int32_t lowest; /* the exponent of the first digit */
    int32_t bits;
    int32_t words; /* for each total */
} rill_spread;

/* The spread for sums over this many ranks, of any totals or only of those of a usual size. */
enum { RILL_MOST_RANKS = 1 << 28, RILL_MOST_WORDS = 124, RILL_MOST_USUAL_WORDS = 33 };
RILL_API rill_spread rill_private_spread_for(int32_t ranks, bool usual);

/* Returns whether all n fit. The words may start where the totals do, here and below. */
RILL_API bool rill_private_totals_spread(const rill_spread *spread, const rill_total *totals,
                                         size_t n, int64_t *words);

/* Sets the totals to the values of such words, or of their sums. */
RILL_API void rill_private_totals_gather(const rill_spread *spread, const int64_t *words, size_t n,
                                         rill_total *totals);

#endif
