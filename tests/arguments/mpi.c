#include "tests/arguments/spoil.h"

#include <rill/mpi.h>

#define WORLD OR_BAD(MPI_COMM_WORLD, MPI_COMM_NULL, ARGUMENT, "communicator is null")
#define HANDLE OR_BAD(MPI_Comm_c2f(WORLD), INT64_MAX, ARGUMENT, "communicator is null")

TEST(without_mpi_running) {
    BAD(rill_mpi_shard(PLAIN, MPI_COMM_WORLD), ARGUMENT, "not running");
    BAD(rill_mpi_collect(PLAIN, rill_summing(), MPI_COMM_WORLD, &got.f64, 8), ARGUMENT,
        "not running");
    BAD(rill_mpi_merge(RILL_OK, NULL, MPI_COMM_WORLD), ARGUMENT, "not running");
    rill_total total = {0};
    rill_mpi_request request;
    BAD(rill_mpi_allreduce(&total, 1, MPI_COMM_WORLD), ARGUMENT, "not running");
    BAD(rill_mpi_iallreduce(&total, 1, MPI_COMM_WORLD, &request), ARGUMENT, "not running");
    BAD(rill_mpi_fortran_allreduce(&total, 1, 0), ARGUMENT, "not running");
    ROW(rill_mpi_wait(NEEDED(&request)));
}

static rill_status start_and_wait(rill_total *totals, size_t n, MPI_Comm comm,
                                  rill_mpi_request *request) {
    const rill_status status = rill_mpi_iallreduce(totals, n, comm, request);
    return status ? status : rill_mpi_wait(request);
}

/* mpi.sh runs this. */
ISOLATED_TEST(one_rank) {
    if (!CHECK(MPI_Init(NULL, NULL) == MPI_SUCCESS)) return;
    rill_stream s = rill_of_f64(values, 4);
    rill_partial *partial = NULL;
    CHECK_OK(rill_collect_partial(&s, rill_summing(), &partial));
    ROW(rill_mpi_shard(doubles(), WORLD));
    ROW(rill_mpi_collect(numbers(), NEEDED(rill_summing()), WORLD, RESULT(f64)));
    ROW(rill_mpi_merge(RILL_OK, NEEDED(partial), WORLD));
    GIVES(rill_mpi_merge(rill_fail((rill_status)256, "no mesh"), NULL, MPI_COMM_WORLD),
          (rill_status)256, "no mesh");
    rill_partial_free(partial);
    rill_total total = {0};
    rill_mpi_request request;
    ROW(rill_mpi_allreduce(NEEDED(&total), NOT_HUGE(1), WORLD));
    ROW(start_and_wait(NEEDED(&total), NOT_HUGE(1), WORLD, NEEDED(&request)));
    double out[4];
    ROW(rill_mpi_fortran_allreduce(NEEDED(&total), NOT_HUGE(1), HANDLE));
    ROW(rill_mpi_fortran_reduce(RILL_OP_SUM, sized(SECTION(4)), NULL, options(CELLS(4)),
                                &(int64_t){POSITIVE(1)}, NEEDED(out), 1, HANDLE));
    ROW(rill_mpi_fortran_deposit(sized(SECTION(4)), sized(CELLS(4)), NULL, NEEDED(out),
                                 OR_BAD(4, -1, ARGUMENT, "below 0"), HANDLE));
    CHECK(MPI_Finalize() == MPI_SUCCESS);
}
