/* Seeded data, and what rational arithmetic says about it. */
#ifndef RILL_TESTS_NUMERIC_ORACLE_H
#define RILL_TESTS_NUMERIC_ORACLE_H

#include "base/isa.h"
#include "tests/support/harness.h"

#include <gmp.h>

/* Makes each instruction set of this processor the active one, ending on the best. */
#define FOR_ISAS(isa) for (int isa = 0; use_isa(isa); (isa)++)
bool use_isa(int isa);

#define FOR_KINDS(kind) for (rill_kind kind = RILL_I8; (kind) <= RILL_F64; (kind)++)

/* A finite double of either sign, whose biased exponent is from `least` to `greatest`. */
double random_double(uint64_t *seed, uint64_t least, uint64_t greatest);

/* n finite numbers, in an allocation of just their size. The seed also picks their spread, which
 * changes along the array. */
void *random_numbers(uint64_t *seed, rill_kind kind, size_t n);

/* The double nearest to q. */
double oracle_round(const mpq_t q);

/* The summary of one or more finite numbers. */
rill_summary oracle_summary(const void *data, rill_kind kind, size_t n);

/* An element on its way to a cell. An integer is in `integer`, and anything else in x. */
typedef struct oracle_term {
    uint64_t cell, position;
    union {
        double x;
        uint64_t integer;
    };
    double y; /* the second of a pair */
} oracle_term;

/* Sets each of n cells to the op over its terms, which need not be finite. `kind` is RILL_I64,
 * RILL_U64 or RILL_F64. */
void oracle_reduce(rill_op op, rill_kind kind, const oracle_term *terms, size_t count, double *out,
                   size_t n);

#endif
