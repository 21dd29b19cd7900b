/* What the Fortran modules call. C programs need none of it, and <rill.h> does not include it.
 *
 * Each section is a Fortran array with its axes last first, and with no mask of its own. `x` holds
 * floats. `mask` is null, or integers in the shape of x or of rank 0. Messages speak of the
 * module's procedures, and count and order axes as Fortran does. All run as parallel streams. */
#ifndef RILL_FORTRAN_H
#define RILL_FORTRAN_H

#include <rill/loop.h>
#include <rill/moments.h>
#include <rill/view.h>

RILL_BEGIN_DECLS

/* RILL_OP_SUM or RILL_OP_MEAN of x, with a null y, or RILL_OP_DOT of x and y. It is taken along
 * *dim, or over all if that is null. The mean of nothing is NaN. So are all n results after a
 * failure, unless there cannot be that many. */
RILL_API rill_status rill_fortran_reduce(rill_op op, const rill_section *x, const rill_section *y,
                                         const rill_section *mask, const int64_t *dim, double *out,
                                         size_t n);

/* Sets out[k - 1] to the sum of the x whose `cell`, an i32 or i64, is k. It fails as
 * rill_fortran_reduce does. */
RILL_API rill_status rill_fortran_deposit(const rill_section *x, const rill_section *cell,
                                          const rill_section *mask, double *out, int64_t n);

/* Adds x to the total, or the products of x and y unless that is null. */
RILL_API rill_status rill_fortran_add(rill_total *total, const rill_section *x,
                                      const rill_section *y, const rill_section *mask);

/* Writes rill_last_error(), cut or padded with blanks to `size` bytes. Harmless on null. */
RILL_API void rill_fortran_message(char *text, size_t size);

RILL_END_DECLS

#endif
