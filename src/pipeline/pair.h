/* The layout of a C struct of two members. */
#ifndef RILL_PIPELINE_PAIR_H
#define RILL_PIPELINE_PAIR_H

#include "base/arith.h"

#include <rill/types.h>

/* The offset of the second member. */
static inline size_t rill_pair_offset(rill_type first, rill_type second) {
    return rill_round_up(first.size, second.align);
}

/* The result may be past the limit on records. */
static inline rill_type rill_pair_type(rill_type first, rill_type second) {
    const uint32_t align = (uint32_t)rill_most(first.align, second.align);
    return (rill_type){RILL_RECORD, align,
                       rill_round_up(rill_pair_offset(first, second) + second.size, align)};
}

#endif
