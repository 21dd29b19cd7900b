/* MPI's failures, and communicators that rill cannot use, as statuses. */
#ifndef RILL_MPI_CHECKS_H
#define RILL_MPI_CHECKS_H

#include <rill/mpi.h>

/* Of the code that an MPI call returned. */
rill_status rill_checked(int code);

/* Fails unless MPI is running and `comm` is an intracommunicator. It is not collective. */
rill_status rill_check_communicator(MPI_Comm comm);

bool rill_is_mpi_running(void);

#endif
