#include "mpi/checks.h"

rill_status rill_checked(int code) {
    if (code == MPI_SUCCESS) return RILL_OK;
    char text[MPI_MAX_ERROR_STRING] = "";
    int length;
    (void)MPI_Error_string(code, text, &length);
    return rill_fail(RILL_ERR_IO, "MPI: %s", text);
}

bool rill_is_mpi_running(void) {
    int started = 0;
    int ended = 0;
    (void)MPI_Initialized(&started);
    (void)MPI_Finalized(&ended);
    return started && !ended;
}

rill_status rill_check_communicator(MPI_Comm comm) {
    int two_groups = 0;
    if (!rill_is_mpi_running()) return rill_fail(RILL_ERR_ARGUMENT, "MPI is not running");
    if (comm == MPI_COMM_NULL) return rill_fail(RILL_ERR_ARGUMENT, "the communicator is null");
    const rill_status status = rill_checked(MPI_Comm_test_inter(comm, &two_groups));
    return two_groups ? rill_fail(RILL_ERR_ARGUMENT, "the communicator is an intercommunicator")
                      : status;
}
