/* A user's MPI program, in C and in C++: every rank gets the summary of all shards. */
#include <rill.h>
#include <rill/mpi.h>

int main(void) {
    const double values[] = {1e30, 1, 1, -1e30};
    int provided;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    rill_summary all;
    rill_stream s = rill_of_f64(values, 4);
    rill_mpi_shard(&s, MPI_COMM_WORLD);
    const rill_status status =
        rill_mpi_collect(&s, rill_summarizing(), MPI_COMM_WORLD, &all, sizeof all);
    MPI_Finalize();
    return status != RILL_OK || all.count != 4 || all.sum != 2;
}
