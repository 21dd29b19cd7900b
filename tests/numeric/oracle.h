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

#endif
