/* The kind in which files of several kinds are read. Inline, as the tool's ranks must choose as the
 * library does. */
#ifndef RILL_BASE_COMMON_KIND_H
#define RILL_BASE_COMMON_KIND_H

#include <rill/types.h>

/* The narrowest that holds every value of each kind of number whose bit is set, or RILL_RECORD. */
static inline rill_kind rill_common_kind(uint32_t kinds) {
    enum {
        U8 = 1 << RILL_U8,
        U16 = U8 | 1 << RILL_U16,
        U32 = U16 | 1 << RILL_U32,
        I16 = U8 | 1 << RILL_I8 | 1 << RILL_I16,
        I32 = I16 | U16 | 1 << RILL_I32,
        F32 = I16 | U16 | 1 << RILL_F32
    };
    static const struct {
        rill_kind kind;
        uint32_t holds;
    } order[] = {{RILL_U8, U8},
                 {RILL_I8, 1 << RILL_I8},
                 {RILL_U16, U16},
                 {RILL_I16, I16},
                 {RILL_U32, U32},
                 {RILL_I32, I32},
                 {RILL_U64, U32 | 1 << RILL_U64},
                 {RILL_I64, I32 | U32 | 1 << RILL_I64},
                 {RILL_F32, F32},
                 {RILL_F64, F32 | I32 | U32 | 1 << RILL_F64}};
    kinds &= ~(1U << RILL_RECORD);
    for (size_t i = 0; i < sizeof order / sizeof *order; i++)
        if (!(kinds & ~order[i].holds)) return order[i].kind;
    return RILL_RECORD;
}

#endif
