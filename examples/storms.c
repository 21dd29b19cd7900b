/* Storms in a rain gauge's hourly record: a gatherer turns each run of wet hours into one element,
 * and the three with the most rain are ranked. */
#include <rill.h>
#include <stdio.h>

enum { HOURS = 30 * 8766, WANTED = 3, FILL = -9999 };

static int16_t gauge[HOURS]; /* tenths of a millimetre */

RILL_ENUMERATED(reading, int16_t);

typedef struct storm {
    uint64_t start;
    uint32_t hours;
    int32_t rain;
} storm;

RILL_INTEGRATOR(follow_storm, storm, open, reading, storm, r) {
    if (r.value > 0) {
        if (open->hours++ == 0) open->start = r.position;
        open->rain += r.value;
        return true;
    }
    const storm ended = *open;
    *open = (storm){0};
    return ended.hours == 0 || RILL_EMIT(ended);
}

RILL_FINISHER(last_storm, storm, open, storm) {
    if (open->hours) RILL_EMIT(*open);
}

RILL_KEY(rain_of, storm, int32_t, s) {
    return s.rain;
}

static rill_status rank_storms(rill_ranking *wettest, uint64_t *missing) {
    const rill_gatherer_def storms = {
        .struct_size = sizeof storms, .integrator = follow_storm, .finisher = last_storm};
    rill_stream s = rill_of_i16(gauge, HOURS);
    rill_count_dropped(rill_drop_fill(rill_parallel(&s), FILL), missing);
    rill_gather(rill_enumerate(&s), rill_gatherer_of(&storms, NULL));
    return rill_top_k_by_key(&s, WANTED, rain_of, NULL, wettest);
}

int main(void) {
    /* Showers, three storms of which one is still going, and an hour lost in the worst. */
    static const storm planted[WANTED] = {{70010, 20, 1000}, {HOURS - 9, 9, 450}, {1210, 6, 300}};
    for (int i = 0; i < HOURS; i++) gauge[i] = (int16_t)(i % 100 < 4 ? 1 + i % 7 : 0);
    for (int k = 0; k < WANTED; k++)
        for (uint32_t h = 0; h < planted[k].hours; h++) gauge[planted[k].start + h] = 50;
    gauge[70015] = FILL;
    gauge[70030] = 50;

    rill_ranking wettest;
    uint64_t missing;
    if (rank_storms(&wettest, &missing) != RILL_OK) {
        (void)fprintf(stderr, "%s\n", rill_last_error());
        return 1;
    }
    const storm *const found = wettest.values;
    bool right = wettest.count == WANTED && missing == 1;
    for (size_t k = 0; right && k < WANTED; k++) {
        printf("%.1f mm in %u hours\n", found[k].rain / 10.0, found[k].hours);
        right = found[k].start == planted[k].start && found[k].hours == planted[k].hours &&
                found[k].rain == planted[k].rain;
    }
    rill_ranking_free(&wettest);
    return !right;
}
