/* Every collector that can be saved, over a stream of up to 6 rill_pair. */
#ifndef RILL_TESTS_FUZZ_COLLECTORS_H
#define RILL_TESTS_FUZZ_COLLECTORS_H

#include <rill.h>

/* A grouping gives many collectors a smaller state, with a decoder of its own. */
enum { ALONE, GROUPED, BY_TEXT, CONCURRENT, PARTITIONED, NESTED, TEED, SETTINGS };
enum { OF_NUMBERS = 11, NUMBER_TYPES = 5, OF_PAIRS = 21, ARRAYS = 14 };
enum { COLLECTORS = OF_NUMBERS * NUMBER_TYPES + OF_PAIRS + ARRAYS };

/* A few of them refuse their type of number, with RILL_ERR_TYPE. */
rill_collector *savable_collector(unsigned which, unsigned setting);

#endif
