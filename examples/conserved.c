/* The mass, momentum and energy of a block of gas, without its ghost cells: five exact sums in one
 * pass over five arrays. */
#include <math.h>
#include <rill.h>
#include <stdio.h>

enum { GHOSTS = 2, SIDE = 64 + 2 * GHOSTS, CELLS = SIDE * SIDE * SIDE };
enum { MASS, MOMENTUM_X, MOMENTUM_Y, MOMENTUM_Z, ENERGY, TOTALS };

static double density[CELLS], vx[CELLS], vy[CELLS], vz[CELLS], pressure[CELLS];
static double layer_volume[SIDE]; /* of a cell; the grid is stretched along its first axis */

typedef struct amounts {
    double of[TOTALS];
} amounts;

static amounts amounts_in(size_t i, double volume) {
    const double mass = density[i] * volume;
    const double kinetic = mass * (vx[i] * vx[i] + vy[i] * vy[i] + vz[i] * vz[i]) / 2;
    return (amounts){
        {mass, mass * vx[i], mass * vy[i], mass * vz[i], kinetic + 1.5 * pressure[i] * volume}};
}

RILL_CELL(conserved, amounts, 3, i, at) {
    return amounts_in(i, layer_volume[at[0]]);
}

static rill_status add_up(double totals[TOTALS]) {
    const rill_box interior = {.struct_size = sizeof interior,
                               .rank = 3,
                               .shape = {SIDE, SIDE, SIDE},
                               .begin = {GHOSTS, GHOSTS, GHOSTS},
                               .end = {SIDE - GHOSTS, SIDE - GHOSTS, SIDE - GHOSTS}};
    rill_stream s = rill_tabulate_box(&interior, conserved, NULL);
    rill_follow(rill_parallel(&s), density, sizeof *density);
    return rill_sum_each(&s, totals, TOTALS);
}

/* A plain loop rounds at every step, so it comes only close. */
static double by_plain_loop(int total) {
    double sum = 0;
    for (size_t z = GHOSTS; z < SIDE - GHOSTS; z++)
        for (size_t y = GHOSTS; y < SIDE - GHOSTS; y++)
            for (size_t x = GHOSTS; x < SIDE - GHOSTS; x++)
                sum += amounts_in((z * SIDE + y) * SIDE + x, layer_volume[z]).of[total];
    return sum;
}

int main(void) {
    for (int z = 0; z < SIDE; z++) layer_volume[z] = 1e-6 * pow(1.02, z);
    for (int i = 0; i < CELLS; i++) {
        density[i] = 1.2 + 0.1 * sin(i);
        pressure[i] = 1e5 * density[i];
        vx[i] = 30 + cos(0.1 * i);
        vy[i] = -5 + sin(0.2 * i);
        vz[i] = 2 + cos(0.3 * i);
    }
    double totals[TOTALS];
    if (add_up(totals) != RILL_OK) {
        (void)fprintf(stderr, "%s\n", rill_last_error());
        return 1;
    }
    printf("mass %.17g\nmomentum %.17g %.17g %.17g\nenergy %.17g\n", totals[MASS],
           totals[MOMENTUM_X], totals[MOMENTUM_Y], totals[MOMENTUM_Z], totals[ENERGY]);
    bool ok = true;
    for (int k = 0; k < TOTALS; k++) ok = ok && fabs(totals[k] / by_plain_loop(k) - 1) < 1e-10;
    return !ok;
}
