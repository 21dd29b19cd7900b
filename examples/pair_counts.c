/* Counts the pairs of a galaxy and a random point by their separation, as a correlation function
 * needs. The pairs are the cells of a box, and are never stored. */
#include <inttypes.h>
#include <rill.h>
#include <stdio.h>
#include <string.h>

enum { GALAXIES = 1000, RANDOMS = 3000, BINS = 5 };

typedef struct point {
    double x, y, z;
} point;

static point galaxies[GALAXIES], randoms[RANDOMS];

/* Separations of 1, 2, 4, ... 32. Squaring the edges spares each pair a root. */
static const double squared_edges[BINS + 1] = {1, 4, 16, 64, 256, 1024};

static double squared_distance(point a, point b) {
    return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y) + (a.z - b.z) * (a.z - b.z);
}

RILL_CELL(separation, double, 2, i, at) {
    return squared_distance(galaxies[at[0]], randoms[at[1]]);
}

static rill_status count_pairs(rill_histogram *out) {
    const rill_box pairs = {.struct_size = sizeof pairs,
                            .rank = 2,
                            .shape = {GALAXIES, RANDOMS},
                            .end = {GALAXIES, RANDOMS}};
    rill_stream s = rill_tabulate_box(&pairs, separation, NULL);
    return rill_to_histogram(rill_parallel(&s), rill_explicit_bins(BINS, squared_edges), out);
}

static bool plain_loop_agrees(const rill_histogram *h) {
    uint64_t counts[BINS] = {0};
    for (int g = 0; g < GALAXIES; g++)
        for (int r = 0; r < RANDOMS; r++) {
            const double d = squared_distance(galaxies[g], randoms[r]);
            int bin = BINS - 1;
            while (bin >= 0 && d < squared_edges[bin]) bin--;
            if (bin >= 0 && d <= squared_edges[BINS]) counts[bin]++;
        }
    return memcmp(counts, h->counts, sizeof counts) == 0;
}

/* Spreads points over a cube of side 100. */
static point scattered(uint32_t i) {
    const double unit = 100 * 0x1p-32;
    return (point){unit * (i * 3518319155U), unit * (i * 2882110345U), unit * (i * 2360945575U)};
}

int main(void) {
    for (uint32_t i = 0; i < GALAXIES; i++) galaxies[i] = scattered(RANDOMS + i * i);
    for (uint32_t i = 0; i < RANDOMS; i++) randoms[i] = scattered(i);

    rill_histogram h;
    if (count_pairs(&h) != RILL_OK) {
        (void)fprintf(stderr, "%s\n", rill_last_error());
        return 1;
    }
    for (int i = 0; i < BINS; i++) printf("%2d to %2d  %" PRIu64 "\n", 1 << i, 2 << i, h.counts[i]);
    const bool ok = plain_loop_agrees(&h);
    rill_histogram_free(&h);
    return !ok;
}
