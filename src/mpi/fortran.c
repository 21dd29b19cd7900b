#include "base/arith.h"
#include "fortran/job.h"
#include "mpi/checks.h"

/* What is no communicator becomes the null one, which every call refuses. */
static MPI_Comm from_fortran(int64_t handle) {
    if (!rill_is_mpi_running() || handle != (MPI_Fint)handle) return MPI_COMM_NULL;
    MPI_Comm comm = MPI_Comm_f2c((MPI_Fint)handle);
    return comm ? comm : MPI_COMM_NULL;
}

rill_status rill_mpi_fortran_reduce(rill_op op, const rill_section *x, const rill_section *y,
                                    const rill_section *mask, const int64_t *dim, double *out,
                                    size_t n, int64_t comm) {
    rill_fortran_job job;
    rill_private_fortran_job(&job, op, x, y, mask, dim);
    rill_collector *const c = job.rank ? rill_reducing_axes(op, job.shape, job.rank, job.axes)
                                       : rill_fortran_collector(op);
    const rill_status status = rill_mpi_collect(&job.stream, c, from_fortran(comm), out,
                                                rill_mul_saturating(n, sizeof *out));
    return rill_private_fortran_end(status, &op, out, n);
}

rill_status rill_mpi_fortran_deposit(const rill_section *x, const rill_section *cell,
                                     const rill_section *mask, double *out, int64_t n,
                                     int64_t comm) {
    const size_t cells = (size_t)n;
    rill_stream s = rill_private_fortran_deposits(x, cell, mask, n);
    const rill_status status = rill_mpi_collect(&s, rill_reducing_cells(RILL_OP_SUM, cells),
                                                from_fortran(comm), out, cells * sizeof *out);
    return rill_private_fortran_end(status, NULL, out, cells);
}

rill_status rill_mpi_fortran_allreduce(rill_total *totals, size_t n, int64_t comm) {
    const rill_status status = rill_mpi_allreduce(totals, n, from_fortran(comm));
    return status ? rill_fail(status, "rill_total_allreduce: %s", rill_last_error()) : RILL_OK;
}
