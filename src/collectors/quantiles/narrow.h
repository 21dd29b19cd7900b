/* Exact quantiles in bounded memory, for a segment that can be read again and again.
 *
 * Each wanted ordinal has a range of keys that is known to hold it. A census of those ranges either
 * keeps all the keys of one, among which the ordinal is then selected, or tells which of its bins
 * is the next range. So every reading narrows every range, whatever the data and their order. The
 * first ranges are guesses, which usually make one reading enough. */
#ifndef RILL_COLLECTORS_QUANTILES_NARROW_H
#define RILL_COLLECTORS_QUANTILES_NARROW_H

#include "collectors/quantiles.h"
#include "collectors/quantiles/census.h"

/* The most keys that a reading keeps. Only tests change it. */
extern size_t rill_narrowing_room;

/* So few keys that they would fill a small part of the room are quicker to select among at once. */
static inline bool rill_narrowing_pays(uint64_t count) {
    return count > rill_narrowing_room / 32;
}

/* Whether the run's team narrows so many ranges of keys that are in memory sooner than one thread
 * selects among them. A census of many ranges costs several selections. */
static inline bool rill_team_should_narrow(const rill_run *run, size_t ranges) {
    return run->team >= (ranges <= RILL_FEW_RANGES ? 2 : 8);
}

rill_status rill_narrow(rill_run *run, const rill_segment *segment, const char *name,
                        rill_fractions fractions, double *out);

#endif
