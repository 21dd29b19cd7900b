/* Every op against exact fractions, on shapes, numbers, pipelines and teams that seeds draw. */
#include "tests/arrays/trial.h"

#include "base/arith.h"
#include "tests/support/scenario.h"

#include <math.h>
#include <stdlib.h>

#define PICK(seed, ...) \
    ((const size_t[]){  \
        __VA_ARGS__})[random_below(seed, RILL_LENGTH(((const size_t[]){__VA_ARGS__})))]

/* RILL_ARRAYS_ROUNDS multiplies the number of trials. */
static uint64_t trials(uint64_t usual) {
    const char *const rounds = getenv("RILL_ARRAYS_ROUNDS");
    return usual * (rounds ? strtoul(rounds, NULL, 10) : 1);
}

/* A number from 1 to `most`, whose logarithm is about uniform. */
static size_t draw_size(uint64_t *seed, size_t most) {
    return (size_t)pow((double)most + 1, random_unit(seed));
}

static void draw_shape(uint64_t *seed, trial *t, size_t elements) {
    t->rank =
        random_below(seed, 2) ? 1 + random_below(seed, RILL_MAX_AXES) : PICK(seed, 2, 2, 3, 3);
    t->axes = (uint32_t)random_below(seed, 1U << t->rank);
    const size_t start = random_below(seed, t->rank);
    for (size_t k = 0; k < t->rank; k++) {
        const size_t left = t->rank - k;
        const size_t most = left > 3 ? rill_least(elements, 6) : elements;
        const size_t length = left == 1 ? elements : draw_size(seed, most);
        t->shape[(start + k) % t->rank] = length;
        elements /= length;
    }
    if (random_below(seed, 40) == 0) t->shape[random_below(seed, t->rank)] = 0;
}

static void draw_team(uint64_t *seed, trial *t) {
    t->threads = (int)PICK(seed, 0, 1, 2, 2, 3, 3, 8, 8, 19);
    t->grain = PICK(seed, 0, 0, 37, 256, 1000, 5000);
    t->batch_cap = PICK(seed, 0, 0, 0, 0, 0, 1, 7, 100);
    t->isa = (int)random_below(seed, RILL_ISA_COUNT + 1);
    t->rounding = (int)PICK(seed, 0, 0, 0, 1, 2, 3);
}

static trial draw_trial(uint64_t number, target target, size_t elements) {
    uint64_t seed = number * TARGETS + target;
    trial t = {.seed = number, .target = target, .op = (rill_op)(number % OPS)};
    const size_t any_kind = RILL_I8 + random_below(&seed, 10);
    t.kind = (rill_kind)PICK(&seed, RILL_F64, RILL_F64, RILL_F32, any_kind, any_kind);
    for (size_t i = 0; i < 2; i++) {
        t.flavours[i] = random_below(&seed, 5) ? (flavour)random_below(&seed, FLAVOURS) : ORDINARY;
        t.steps[i] = random_below(&seed, 2 + 2 * i) ? NO_STEP : (step)random_below(&seed, STEPS);
    }
    if (random_below(&seed, 2)) t.flavours[1] = t.flavours[0];
    if (t.steps[0] == SHARD && t.steps[1] == SHARD) t.steps[1] = NO_STEP;
    draw_shape(&seed, &t, elements);
    t.cells = draw_size(&seed, elements);
    t.spread = (spread)random_below(&seed, SPREADS);
    t.source = random_below(&seed, 5) ? (source)random_below(&seed, SOURCES) : ARRAY;
    t.form = random_below(&seed, 3) ? (form)random_below(&seed, FORMS) : TERMINAL;
    draw_team(&seed, &t);
    return t;
}

static void check_drawn(target target, uint64_t count, size_t least, size_t most) {
    for (uint64_t number = least; number < least + trials(count); number++)
        check_trial(
            draw_trial(number, target, least + draw_size(&(uint64_t){~number}, most - least)));
}

TEST(small_shapes) {
    check_drawn(AXES, 1200, 0, 3000);
}

TEST(large_shapes) {
    check_drawn(AXES, 60, 30000, 100000);
}

TEST(small_segments) {
    check_drawn(SEGMENTS, 600, 0, 3000);
}

TEST(large_segments) {
    check_drawn(SEGMENTS, 30, 30000, 100000);
}

TEST(few_deposits) {
    check_drawn(CELLS, 400, 0, 3000);
}

TEST(many_deposits) {
    check_drawn(CELLS, 20, 30000, 100000);
}

/* One expected result serves several teams. */
static void check_on_teams(trial t, form first, form second) {
    uint64_t seed = t.seed;
    open_trial(&t);
    for (int round = 0; round < 4; round++) {
        draw_team(&seed, &t);
        t.form = round % 2 ? second : first;
        t.isa = 1 + round % RILL_ISA_COUNT;
        t.batch_cap = 0;
        if (round < 2) t.threads = 8, t.grain = 2000;
        CHECK_OK(run_trial(&t));
    }
    close_trial(&t);
}

/* Rows and columns that fill whole vectors, for each op with each kind of hard number. */
TEST(every_op_on_every_flavour) {
    for (uint64_t number = 0; number < trials((uint64_t)OPS * FLAVOURS * 3); number++) {
        uint64_t seed = number;
        const flavour f = (flavour)(number / OPS % FLAVOURS);
        const size_t layouts[][2] = {{9, 70}, {70, 3}, {5, 130}};
        const size_t layout = number / OPS / FLAVOURS % 3;
        check_on_teams((trial){number,
                               AXES,
                               (rill_op)(number % OPS),
                               (rill_kind)PICK(&seed, RILL_F64, RILL_F64, RILL_F32),
                               {f, f},
                               2,
                               {layouts[layout][0], layouts[layout][1]},
                               .axes = layout ? 2 : 1,
                               .steps = {f == MISSING ? DROP_NAN : NO_STEP}},
                       TERMINAL, COLLECTOR);
    }
}

TEST(every_op_on_every_integer) {
    uint64_t number = 0;
    for (rill_kind kind = RILL_I8; kind <= RILL_U64; kind++)
        for (rill_op op = RILL_OP_SUM; !takes_pairs(op); op++)
            for (flavour f = 0; f < 5; f++, number++)
                check_trial((trial){number,
                                    AXES,
                                    op,
                                    kind,
                                    {f},
                                    2,
                                    {21, 19},
                                    .axes = 1 + (uint32_t)(number / 5 % 2) * (f % 2)});
}

/* Each step must pass on the positions, masks and columns of the one before. */
TEST(every_pair_of_steps) {
    static const rill_op ops[] = {RILL_OP_MEAN, RILL_OP_ARGMAX, RILL_OP_DOT};
    for (uint64_t number = 0; number < (uint64_t)STEPS * STEPS * 3; number++) {
        const step first = (step)(number / 3 % STEPS), second = (step)(number / 3 / STEPS);
        if (first == SHARD && second == SHARD) continue;
        const flavour f = first == DROP_NAN || second == DROP_NAN ? MISSING : ORDINARY;
        check_trial((trial){number,
                            number % 2 ? AXES : SEGMENTS,
                            ops[number % 3],
                            RILL_F64,
                            {f},
                            2,
                            {23, 61},
                            .axes = 1,
                            .cells = 50,
                            .steps = {first, second}});
    }
}

TEST(outputs_of_many_tiles) {
    static const trial layouts[] = {
        {.rank = 2, .shape = {5, 9001}, .axes = 1},
        {.rank = 2, .shape = {12001, 3}, .axes = 2},
        {.rank = 3, .shape = {3, 4, 4099}, .axes = 2},
        {.rank = 4, .shape = {2, 70, 3, 131}, .axes = 5, .source = BOX},
        {.rank = 3, .shape = {3, 5003, 3}, .axes = 5, .source = TABULATE},
        {.rank = 2, .shape = {6, 9001}, .axes = 1, .flavours = {MISSING}, .steps = {DROP_NAN}},
        {.target = SEGMENTS, .rank = 1, .shape = {50000}, .cells = 9001, .spread = RAGGED},
        {.target = SEGMENTS, .rank = 1, .shape = {70000}, .cells = 5000, .spread = ONE_HOT},
    };
    for (uint64_t number = 0; number < trials(3 * RILL_LENGTH(layouts)); number++) {
        trial t = layouts[number % RILL_LENGTH(layouts)];
        t.seed = number;
        t.op = (rill_op)((number + number / 40) % OPS);
        t.kind = number % 3 ? RILL_F64 : RILL_F32;
        if (!t.flavours[0] && number % 5 < 2)
            t.flavours[0] = number % 5 ? OUTLIERS : RARELY_SPECIAL;
        check_on_teams(t, TERMINAL, number % 2 ? COLLECTOR : TEAM);
    }
}

TEST(cells_that_a_team_shares) {
    for (uint64_t number = 0; number < trials(OPS); number++) {
        const flavour f = number % 3 ? OUTLIERS : FEW_VALUES;
        check_on_teams((trial){number,
                               CELLS,
                               (rill_op)(number % OPS),
                               RILL_F64,
                               {f, ORDINARY},
                               1,
                               {40000},
                               .cells = 150001,
                               .spread = (spread)((number + number / OPS) % SPREADS),
                               .steps = {number % 3 == 1 ? MAP_MULTI : NO_STEP}},
                       TERMINAL, number % 2 ? PARTS : TEAM);
    }
}

static trial strained;

static rill_status run_strained(int threads) {
    strained.threads = threads;
    rill_trim();
    return run_trial(&strained);
}

static void strain(trial t) {
    strained = t;
    open_trial(&strained);
    fail_each_allocation(run_strained);
    close_trial(&strained);
}

/* The wide ranges make cells spill. */
TEST(each_allocation_may_fail) {
    uint64_t number = 0;
    for (target target = AXES; target < TARGETS; target++)
        for (form form = TERMINAL; form < TEAM; form++)
            for (int wide = 0; wide < 2; wide++, number++) {
                const flavour f = wide ? DECADES_600 : ORDINARY;
                static const rill_op ops[] = {RILL_OP_SUM,  RILL_OP_VARIANCE, RILL_OP_WEIGHTED_MEAN,
                                              RILL_OP_MEAN, RILL_OP_ARGMIN,   RILL_OP_DOT,
                                              RILL_OP_SUM};
                strain((trial){number,
                               target,
                               ops[number % 7],
                               RILL_F64,
                               {f, f},
                               2,
                               {12, 9},
                               .axes = 1 + number / 2 % 2,
                               .cells = 7,
                               .form = form,
                               .grain = 20});
            }
}

/* These have several tiles, and three threads share the large states of variances. */
TEST(each_allocation_of_a_large_result_may_fail) {
    trial t = {.kind = RILL_F64,
               .flavours = {OUTLIERS},
               .rank = 2,
               .shape = {3, 15000},
               .axes = 1,
               .grain = 2000};
    strain(t);
    t.op = RILL_OP_VARIANCE;
    t.steps[0] = KEEP_FEW;
    t.form = COLLECTOR;
    strain(t);
    t.target = CELLS;
    t.cells = 15000;
    t.form = TERMINAL;
    strain(t);
}
