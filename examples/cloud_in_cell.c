/* A cloud-in-cell deposit: each particle shares its mass among the 8 points around it on a periodic
 * mesh. The mesh has the same bits on any team, and for any order of the particles. */
#include <math.h>
#include <rill.h>
#include <stdio.h>

enum { PARTICLES = 100000, SIDE = 32, POINTS = SIDE * SIDE * SIDE };

typedef struct particle {
    double at[3]; /* from 0 to SIDE */
    double mass;
} particle;

static particle particles[PARTICLES];
static double mesh[POINTS], again[POINTS];

RILL_MULTI_MAPPER(cloud, particle, rill_deposit, p) {
    for (int corner = 0; corner < 8; corner++) {
        rill_deposit d = {0, p.mass};
        for (int axis = 0; axis < 3; axis++) {
            const uint64_t below = (uint64_t)p.at[axis], up = corner >> axis & 1;
            const double fraction = p.at[axis] - (double)below;
            d.cell = d.cell * SIDE + (below + up) % SIDE;
            d.value *= up ? fraction : 1 - fraction;
        }
        RILL_EMIT(d);
    }
}

static bool deposit(rill_stream s, int threads, double *out) {
    rill_map_multi(rill_threads(&s, threads), cloud, NULL);
    if (rill_reduce_cells(&s, RILL_OP_SUM, out, POINTS) == RILL_OK) return true;
    (void)fprintf(stderr, "%s\n", rill_last_error());
    return false;
}

int main(void) {
    for (int i = 0; i < PARTICLES; i++) {
        for (int axis = 0; axis < 3; axis++)
            particles[i].at[axis] = SIDE * (1 + sin(i * sqrt(2.0 + 1.5 * axis))) / 2;
        particles[i].mass = 1 + i % 2;
    }
    if (!deposit(rill_of(particles, PARTICLES, RILL_TYPE(particle)), 1, mesh)) return 1;

    double mass;
    rill_stream s = rill_of_f64(mesh, POINTS);
    if (rill_sum_f64(&s, &mass) != RILL_OK) return 1;
    printf("mass on the mesh: %.17g\n", mass);
    bool ok = fabs(mass / (1.5 * PARTICLES) - 1) < 1e-14;

    for (int threads = 2; threads <= 8; threads *= 2) {
        const rill_stream backward =
            rill_of_strided(&particles[PARTICLES - 1], PARTICLES, -(ptrdiff_t)sizeof(particle),
                            RILL_TYPE(particle));
        if (!deposit(backward, threads, again)) return 1;
        int changed = 0;
        for (int i = 0; i < POINTS; i++) changed += again[i] != mesh[i];
        printf("backward on %d threads: %d points differ\n", threads, changed);
        ok = ok && changed == 0;
    }
    return !ok;
}
