/* The Courant limit on the time step over one region of a mesh, and the zone that sets it. The
 * region is a list of indexes into the mesh's arrays. */
#include <math.h>
#include <rill.h>
#include <stdio.h>

enum { ZONES = 300000, IN_REGION = 100000 };

static double width[ZONES], sound_speed[ZONES];
static int32_t region[IN_REGION];

RILL_PAIR(zone, double, width, double, sound_speed);

RILL_MAPPER(crossing_time, zone, double, z) {
    return z.width / z.sound_speed;
}

/* `place` is the position in the list. Of equal limits it is the first, on any number of threads.
 */
static rill_status limit_step(double *step, uint64_t *place) {
    rill_stream widths = rill_of_indexes_i32(width, ZONES, RILL_TYPE(double), region, IN_REGION);
    rill_stream speeds =
        rill_of_indexes_i32(sound_speed, ZONES, RILL_TYPE(double), region, IN_REGION);
    rill_stream s = rill_zip(&widths, &speeds);
    rill_map(rill_parallel(&s), crossing_time, NULL);
    return rill_argmin(&s, step, sizeof *step, place);
}

int main(void) {
    for (int i = 0; i < ZONES; i++) {
        width[i] = 0.02 + 0.01 * sin(i);
        sound_speed[i] = 340 + 60 * cos(0.37 * i);
    }
    for (int i = 0; i < IN_REGION; i++) region[i] = i * 7919 % ZONES;

    double step;
    uint64_t place;
    if (limit_step(&step, &place) != RILL_OK) {
        (void)fprintf(stderr, "%s\n", rill_last_error());
        return 1;
    }
    printf("zone %d limits the time step to %.6g s\n", region[place], step);

    /* The same by a plain loop. */
    double least = HUGE_VAL;
    size_t at = 0;
    for (size_t i = 0; i < IN_REGION; i++) {
        const double time = width[region[i]] / sound_speed[region[i]];
        if (time >= least) continue;
        least = time;
        at = i;
    }
    return !(step == least && place == at);
}
