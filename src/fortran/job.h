/* The streams that a Fortran call stands for. librill exports these for librill-mpi alone. */
#ifndef RILL_FORTRAN_JOB_H
#define RILL_FORTRAN_JOB_H

#include <rill/arrays.h>
#include <rill/fortran.h>
#include <rill/numeric.h>

/* A stream, which carries any failure, and the axes to reduce. */
typedef struct rill_fortran_job {
    rill_stream stream;
    size_t rank;
    size_t shape[RILL_MAX_AXES];
    uint32_t axes;
} rill_fortran_job;

/* The arguments are those of <rill/fortran.h>. */
RILL_API void rill_private_fortran_job(rill_fortran_job *job, rill_op op, const rill_section *x,
                                       const rill_section *y, const rill_section *mask,
                                       const int64_t *dim);
RILL_API rill_stream rill_private_fortran_deposits(const rill_section *x, const rill_section *cell,
                                                   const rill_section *mask, int64_t n);

/* The collector of a job without `dim`. */
static inline rill_collector *rill_fortran_collector(rill_op op) {
    return op == RILL_OP_DOT    ? rill_summing_products()
           : op == RILL_OP_MEAN ? rill_averaging()
                                : rill_summing();
}

/* Ends a call of the procedure for `op`, or of rill_deposit if that is null. */
RILL_API rill_status rill_private_fortran_end(rill_status status, const rill_op *op, double *out,
                                              size_t n);

#endif
