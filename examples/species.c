/* The exact kinetic energy of each species in an array of particles, and their whole mass. */
#include <math.h>
#include <rill.h>
#include <stdio.h>

enum { PARTICLES = 200000, SPECIES = 3 };

typedef struct particle {
    int32_t charge; /* names the species */
    float mass;
    double v[3];
} particle;

static particle particles[PARTICLES];

static double kinetic_energy(particle p) {
    return (double)p.mass * (p.v[0] * p.v[0] + p.v[1] * p.v[1] + p.v[2] * p.v[2]) / 2;
}

RILL_KEY(species, particle, int32_t, p) {
    return p.charge;
}

RILL_MAPPER(energy, particle, double, p) {
    return kinetic_energy(p);
}

static rill_status weigh(double *mass) {
    rill_stream s = RILL_OF_FIELD(particles, PARTICLES, particle, mass);
    return rill_sum_f64(rill_parallel(&s), mass);
}

static rill_status energy_by_species(rill_groups *out) {
    rill_stream s = rill_of(particles, PARTICLES, RILL_TYPE(particle));
    rill_collector *c = rill_grouping_by(species, NULL, rill_mapping(energy, NULL, rill_summing()));
    return rill_collect(rill_parallel(&s), c, out, sizeof *out);
}

/* A plain loop rounds at every step, so it comes only close. */
static bool plain_loop_agrees(int32_t charge, double exact) {
    double sum = 0;
    for (int i = 0; i < PARTICLES; i++)
        if (particles[i].charge == charge) sum += kinetic_energy(particles[i]);
    return fabs(sum / exact - 1) < 1e-10;
}

int main(void) {
    static const particle kinds[SPECIES] = {{-1, 1, {0}}, {1, 1836, {0}}, {2, 7294, {0}}};
    double whole_mass = 0;
    for (int i = 0; i < PARTICLES; i++) {
        particles[i] = kinds[i % 7 % SPECIES];
        for (int d = 0; d < 3; d++) particles[i].v[d] = sin(3.0 * i + d);
        whole_mass += (double)particles[i].mass;
    }
    double mass;
    rill_groups groups;
    if (weigh(&mass) != RILL_OK || energy_by_species(&groups) != RILL_OK) {
        (void)fprintf(stderr, "%s\n", rill_last_error());
        return 1;
    }
    printf("mass %.17g\n", mass);
    bool ok = mass == whole_mass && groups.count == SPECIES;
    const int32_t *charges = groups.keys;
    const double *energies = groups.values;
    for (size_t i = 0; i < groups.count; i++) {
        printf("charge %+d: energy %.17g\n", charges[i], energies[i]);
        ok = ok && plain_loop_agrees(charges[i], energies[i]);
    }
    rill_groups_free(&groups);
    return !ok;
}
