#include "benchmarks/harness/trial.h"

#include "benchmarks/harness/java.h"
#include "benchmarks/harness/shim.h"
#include "benchmarks/traffic.h"

#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <unistd.h>

/* A variant too slow for MOST_ROUNDS in ROUNDS_SECONDS gets fewer. */
enum { MOST_ROUNDS = 15, FEWEST_ROUNDS = 3, ROUNDS_SECONDS = 2 };
enum { JIT_SECONDS = 1, SETTLE_MICROSECONDS = 30000 };

typedef struct trial {
    const bench_case *of;
    void *data;
    java_peer java;
    traffic traffic;
    double result;
    double expected; /* rill's first result */
} trial;

static size_t repeats_of(const bench_case *c) {
    return c->repeats ? c->repeats : 1;
}

static void before(void *ctx, size_t v) {
    const trial *t = ctx;
    const bench_variant *variant = &t->of->variants[v];
    if (variant->run && t->of->prepare) t->of->prepare(t->data);
    if (variant->own_threads) usleep(SETTLE_MICROSECONDS);
}

static void run(void *ctx, size_t v) {
    trial *t = ctx;
    const bench_variant *variant = &t->of->variants[v];
    for (size_t i = 0; i < repeats_of(t->of); i++) {
        if (variant->run)
            t->result = variant->run(t->data);
        else if (variant->java)
            java_run(&t->java);
        else
            traffic_run(&t->traffic);
    }
}

static double result_of(const trial *t, const bench_variant *variant) {
    if (variant->java) return java_digest(&t->java);
    return t->of->digest ? t->of->digest(t->data) : t->result;
}

static void compare(const trial *t, size_t v) {
    const bench_variant *variant = &t->of->variants[v];
    const double got = result_of(t, variant);
    const double tolerance = variant->tolerance > 0 ? variant->tolerance : t->of->tolerance;
    const double allowed = v == 0 ? 0 : tolerance * fabs(t->expected);
    if (!(fabs(got - t->expected) <= allowed))
        bench_die("%s: %s gives %.17g, but rill gave %.17g", t->of->name, variant->name, got,
                  t->expected);
}

static void after(void *ctx, size_t v) {
    const trial *t = ctx;
    if (t->of->variants[v].reads == 0) compare(t, v);
    if (t->of->variants[v].own_threads) usleep(SETTLE_MICROSECONDS);
}

/* Memory is measured on the first run, before this case can have warmed any pool. */
static void run_first(trial *t, outcome *o) {
    const bool measured = t->of->memory_mib > 0;
    before(t, 0);
    const size_t resident = measured ? bench_reset_peak() : 0;
    run(t, 0);
    if (measured && t->of->peak)
        o->extra_mib = (double)t->of->peak(t->data) / 0x1p20;
    else if (measured)
        o->extra_mib = fmax(0, (double)bench_peak() - (double)resident) / 0x1p20;
    t->expected = result_of(t, t->of->variants);
}

/* Returns the seconds that the run took. */
static double run_checked(trial *t, size_t v) {
    before(t, v);
    const double start = omp_get_wtime();
    run(t, v);
    const double seconds = omp_get_wtime() - start;
    after(t, v);
    return seconds;
}

/* Returns the rounds that the variant has time for. */
static int warm_up(trial *t, size_t v) {
    const double until = omp_get_wtime() + (t->of->variants[v].java ? JIT_SECONDS : 0);
    double seconds = run_checked(t, v);
    while (omp_get_wtime() < until) seconds = run_checked(t, v);
    return (int)fmax(FEWEST_ROUNDS, fmin(MOST_ROUNDS, ROUNDS_SECONDS / seconds));
}

static void measure(trial *t, outcome *o) {
    int rounds[BENCH_MAX_VARIANTS];
    for (size_t v = 0; v < o->variants; v++) rounds[v] = warm_up(t, v);
    const shim_job job = {before, run, after, t, o->variants, rounds};
    if (!shim_measure(&job, o->seconds)) bench_die("%s gave no times", o->of->name);
    for (size_t v = 0; v < o->variants; v++) o->seconds[v] /= (double)repeats_of(o->of);
}

void run_case(outcome *o, bool timed) {
    const bench_case *c = o->of;
    o->skipped = c->needs_mib * 0x1p20 > (double)bench_available();
    if (o->skipped) return;
    (void)fprintf(stderr, "running %s\n", c->name);
    trial t = {.of = c, .data = c->create(c->elements)};
    run_first(&t, o);
    for (const bench_variant *v = c->variants; v < c->variants + o->variants; v++) {
        if (v->java) t.java = java_start(v, c->elements, timed);
        if (v->reads > 0) t.traffic = traffic_create(c->elements, v->reads, v->writes);
    }
    if (timed) measure(&t, o);
    for (size_t v = 1; !timed && v < o->variants; v++) run_checked(&t, v);
    java_stop(&t.java);
    traffic_free(&t.traffic);
    c->destroy(t.data);
}
