/* The mean temperature at each level and latitude of a globe whose longitudes are shared out among
 * the ranks. It takes one call, and has the same bits on any number of ranks and threads. */
#include <math.h>
#include <rill.h>
#include <rill/mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { LEVELS = 3, LATITUDES = 6, LONGITUDES = 1000, GHOSTS = 2 };

/* Mountains reach into the lowest level, which has no value there. */
static double temperature(size_t level, size_t latitude, size_t longitude) {
    if (level == 0 && (longitude + 37 * latitude) % 200 < 30) return NAN;
    return 250 + 45 * sin(0.5 * (double)latitude + 0.3) - 21.5 * (double)level +
           4 * cos(0.031 * (double)longitude);
}

/* Sets this rank's cells, which start at longitude `first`. Ghosts are left as zeros. */
static void fill(double *field, const rill_box *own, size_t first) {
    for (size_t row = 0; row < (size_t)LEVELS * LATITUDES; row++)
        for (size_t x = own->begin[2]; x < own->end[2]; x++)
            field[row * own->shape[2] + x] =
                temperature(row / LATITUDES, row % LATITUDES, first + x - GHOSTS);
}

int main(int argc, char **argv) {
    int provided, rank, ranks;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);

    const size_t first = LONGITUDES * (size_t)rank / (size_t)ranks;
    const size_t width = LONGITUDES * (size_t)(rank + 1) / (size_t)ranks - first;
    const rill_box own = {.struct_size = sizeof own,
                          .rank = 3,
                          .shape = {LEVELS, LATITUDES, GHOSTS + width + GHOSTS},
                          .begin = {0, 0, GHOSTS},
                          .end = {LEVELS, LATITUDES, GHOSTS + width}};
    double *const field = calloc(own.shape[2] * LEVELS * LATITUDES, sizeof *field);
    if (field) fill(field, &own, first); /* a null array fails the call on all ranks */

    /* Bit 2 reduces the longitudes, of which each rank may have its own number. */
    double mean[LEVELS][LATITUDES];
    rill_stream s = rill_of_box(field, &own, RILL_TYPE(double));
    const rill_status status = rill_mpi_collect(
        rill_drop_nan(rill_parallel(&s)), rill_reducing_axes(RILL_OP_MEAN, own.shape, 3, 1U << 2),
        MPI_COMM_WORLD, mean, sizeof mean);

    if (rank == 0 && status) (void)fprintf(stderr, "%s\n", rill_last_error());
    for (size_t level = 0; rank == 0 && !status && level < LEVELS; level++)
        for (size_t y = 0; y < LATITUDES; y++)
            printf("level %zu, latitude %zu: %.17g\n", level, y, mean[level][y]);
    free(field);
    MPI_Finalize();
    return status != RILL_OK;
}
