#include "base/arith.h"
#include "base/error.h"
#include "fortran/job.h"

#include <rill/terminal.h>

#include <string.h>

rill_status rill_fortran_reduce(rill_op op, const rill_section *x, const rill_section *y,
                                const rill_section *mask, const int64_t *dim, double *out,
                                size_t n) {
    rill_fortran_job job;
    rill_private_fortran_job(&job, op, x, y, mask, dim);
    const rill_status status =
        dim ? rill_reduce_axes(&job.stream, op, job.shape, job.rank, job.axes, out, n)
            : rill_collect(&job.stream, rill_fortran_collector(op), out,
                           rill_mul_saturating(n, sizeof *out));
    return rill_private_fortran_end(status, &op, out, n);
}

rill_status rill_fortran_deposit(const rill_section *x, const rill_section *cell,
                                 const rill_section *mask, double *out, int64_t n) {
    rill_stream s = rill_private_fortran_deposits(x, cell, mask, n);
    return rill_private_fortran_end(rill_reduce_cells(&s, RILL_OP_SUM, out, (size_t)n), NULL, out,
                                    (size_t)n);
}

rill_status rill_fortran_add(rill_total *total, const rill_section *x, const rill_section *y,
                             const rill_section *mask) {
    rill_fortran_job job;
    rill_private_fortran_job(&job, y ? RILL_OP_DOT : RILL_OP_SUM, x, y, mask, NULL);
    const rill_status status = rill_total_add_stream(total, &job.stream);
    return status ? rill_fail_within(status, "rill_total_add%s", y ? "_products" : "") : RILL_OK;
}

void rill_fortran_message(char *text, size_t size) {
    const char *const message = rill_last_error();
    if (text) memcpy(memset(text, ' ', size), message, strnlen(message, size));
}
