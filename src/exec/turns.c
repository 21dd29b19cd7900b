#include "exec/turns.h"

enum {
    TIME_ALONE = 50000,   /* before the first shared turn */
    SOUND_SAMPLE = 10000, /* less time alone may be mostly the cost of starting */
    LEAST_GAIN = 12000,   /* that a shared turn must promise for each thread that it may wake */
    LEAST_PIECE = 5000,
    TURN_TIME = 16000, /* alone */
    LONGEST_TURN = 1 << 16,
    GROWTH = 8,
    SURPRISE = 1000000, /* for a turn that was not timed */
    MEMORY = 100000,    /* a timed turn this long halves the weight of those before */
    /* The watch may be read once in this time on average, and can save up for so long. */
    LAP_EVERY = 4000,
    MOST_SAVED = 1000000,
    /* A copy into or out of another core's cache. Sharing takes both, and the watch sees one. */
    BYTES_A_NANOSECOND = 8,
    /* Timing alone, and shared turns that lose, may each take one part in this many of the time. */
    PATIENCE = 32,
    LONGEST_REST = 1000000000
};

/* A fork that had to wait for a core costs milliseconds, and the next stream's would too. */
static _Thread_local struct {
    double gain; /* that a turn must promise until then */
    uint64_t until;
} setback;

void rill_turns_open(rill_turns *t, const rill_run *run) {
    const uint64_t now = rill_now();
    *t = (rill_turns){.team = run->team,
                      .always = run->settings.grain != 0,
                      .started = now,
                      .began = now,
                      .span = 1,
                      .time_due = now};
}

static double time_alone(const rill_turns *t, uint64_t indexes) {
    return t->alone.time / t->alone.indexes * (double)indexes;
}

static void end_timed(rill_turns *t, uint64_t indexes) {
    const double kept = MEMORY / (MEMORY + (double)t->spent);
    t->alone.indexes = t->alone.indexes * kept + (double)indexes;
    t->alone.time = t->alone.time * kept + (double)t->spent;
    t->alone.bytes = t->alone.bytes * kept + (double)t->bytes;
    t->span =
        rill_least(rill_mul_saturating(indexes, TURN_TIME) / (t->spent + 1) + 1, LONGEST_TURN);
    t->time_due += t->laps * LAP_EVERY;
    t->stale_in = PATIENCE * t->spent + 1;
    t->sampled = indexes;
}

/* What the last few turns have won pays for one that loses. */
static void end_shared(rill_turns *t, uint64_t indexes) {
    const double expected = time_alone(t, indexes);
    const double took = (double)t->spent + (double)t->bytes / BYTES_A_NANOSECOND;
    /* If the next timing must be longer than the last, it is put off in proportion. */
    const uint64_t aged = t->spent / rill_most(t->shortest / rill_most(t->sampled, 1), 1);
    t->stale_in -= rill_least(t->stale_in, aged);
    t->winnings = t->winnings * 7 / 8 + expected - took;
    if (t->winnings >= 0) return;
    setback.gain = took > 3 * expected ? took - expected : 2 * expected;
    setback.until = rill_now() + rill_least((uint64_t)(-t->winnings * PATIENCE), LONGEST_REST);
    t->winnings = 0;
    t->stale_in = 0;
}

void rill_turns_end(rill_turns *t, uint64_t indexes) {
    if (!t->timed || !indexes) return;
    if (t->shared)
        end_shared(t, indexes);
    else
        end_timed(t, indexes);
}

static bool worth_sharing(const rill_turns *t, uint64_t indexes, uint64_t now) {
    if (!t->stale_in || t->alone.time < SOUND_SAMPLE || now - t->started < TIME_ALONE) return false;
    const double workers = (double)rill_least(t->team, indexes);
    const double saved = t->alone.time * (1 - 1 / workers);
    const double copying = 2 * t->alone.bytes / BYTES_A_NANOSECOND;
    const double gain = (saved - copying) / t->alone.indexes * (double)indexes;
    return gain > LEAST_GAIN * workers && (now >= setback.until || gain > setback.gain);
}

/* What has been timed may say nothing of the elements that come now. */
static void start_afresh(rill_turns *t) {
    t->alone.indexes = t->alone.time = t->alone.bytes = 0;
    t->stale_in = 0;
    t->span = 1;
}

/* The elements may turn costly anywhere, and a batch cannot be cut short. */
static uint64_t longest_alone(uint64_t done) {
    return done < RILL_BATCH_MAX ? rill_most(done, 1) : LONGEST_TURN;
}

uint64_t rill_turns_begin(rill_turns *t, uint64_t done, uint64_t wide) {
    t->bytes = t->spent = t->laps = 0;
    t->shared = t->always;
    if (t->always) return wide;
    const uint64_t now = rill_now();
    if (!t->timed && now - t->began > SURPRISE) start_afresh(t);
    t->began = now;
    t->tick = rill_tick();
    if (now > t->time_due + MOST_SAVED) t->time_due = now - MOST_SAVED;
    t->shared = worth_sharing(t, wide, now);
    t->timed = t->shared || !t->stale_in || now >= t->time_due;
    if (t->shared) return wide;
    const uint64_t length = rill_least(t->span, longest_alone(done));
    /* The first turns are mostly the cost of starting. */
    if (!t->timed) t->span = rill_least(t->span * GROWTH, LONGEST_TURN);
    /* Whole batches, on the boundaries that one long range would give them. */
    return length > RILL_BATCH_MAX ? length - (done + length) % RILL_BATCH_MAX : length;
}

uint32_t rill_turns_pieces(const rill_turns *t, uint64_t indexes, uint32_t most) {
    const uint32_t pieces = (uint32_t)rill_most(rill_least(indexes, most), 1);
    if (t->always) return pieces;
    const double worth = time_alone(t, indexes) / LEAST_PIECE + 1;
    return worth < pieces ? (uint32_t)worth : pieces;
}
