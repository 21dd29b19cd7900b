/* A trial is one reduction to an array, checked against exact fractions. Which elements its stream
 * holds, and where, is learnt from a sequential run into a collector of the test's own. */
#ifndef RILL_TESTS_ARRAYS_TRIAL_H
#define RILL_TESTS_ARRAYS_TRIAL_H

#include "tests/numeric/oracle.h"

enum { OPS = RILL_OP_WEIGHTED_MEAN + 1 };
#define FOR_OPS(op) for (rill_op op = RILL_OP_SUM; (op) <= RILL_OP_WEIGHTED_MEAN; (op)++)

typedef enum target { AXES, SEGMENTS, CELLS, TARGETS } target;

typedef enum flavour {
    ORDINARY,
    FEW_VALUES,
    CANCELLING,
    HALFWAY,
    CLUSTERED, /* far from 0, so that a variance cancels */
    SUBNORMAL,
    NEAR_OVERFLOW,
    DECADES_20,
    DECADES_600,
    LARGE_FACTORS, /* whose products overflow, or nearly */
    SMALL_FACTORS,
    OUTLIERS,
    ZEROS,
    MISSING,
    RARELY_SPECIAL,
    OFTEN_SPECIAL,
    FLAVOURS
} flavour;

/* How the elements are shared among segments or cells. */
typedef enum spread { EVEN, RAGGED, GAPS, ONE_HOT, SPREADS } spread;

typedef enum source {
    ARRAY,
    BOX,
    TABULATE,
    TABULATE_BOX,
    ZIP, /* or a strided view, for what is not a pair */
    NPY, /* likewise, for what is not a number */
    FORTRAN_NPY,
    READER,
    CONCAT,
    ITERATE,
    SOURCES
} source;

typedef enum step {
    NO_STEP,
    KEEP_MOST,
    KEEP_FEW,
    KEEP_NONE,
    DROP_NAN,
    MAP,
    PEEK,
    STATELESS_STEPS,
    SKIP = STATELESS_STEPS,
    LIMIT,
    SHARD,
    SORTED,
    MAP_MULTI,
    STEPS
} step;

typedef enum form { TERMINAL, COLLECTOR, TEED, GROUPED, PARTS, TEAM, TEAM_COLLECTOR, FORMS } form;

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): in the order that tests give them
typedef struct trial {
    uint64_t seed; /* of all that is not chosen here */
    target target;
    rill_op op;
    rill_kind kind; /* deposits and pairs hold doubles whatever this is */
    flavour flavours[2];
    size_t rank, shape[RILL_MAX_AXES]; /* of the source, for every target */
    uint32_t axes;
    size_t cells; /* for axes, open_trial sets this */
    spread spread;
    source source;
    step steps[2];
    form form;
    int threads;
    uint64_t grain;
    size_t batch_cap;
    int isa;      /* 0 for the best, and otherwise one more than a rill_isa */
    int rounding; /* 0 to 3, where 0 is to nearest */

    /* Set by open_trial. */
    size_t count;
    rill_type type;
    char *data;
    rill_box box;
    const char *path;
    char slice[8 * RILL_MAX_AXES];
    uint64_t *offsets;
    uint32_t *narrow_offsets;
    oracle_term *terms;
    size_t term_count, term_room;
    double *want;
} trial;

/* Makes the data and the expected result. After that, only the fields from `form` to `rounding`
 * may change. */
void open_trial(trial *t);
void close_trial(trial *t);

/* Runs it, and checks any result and the canaries around it. */
rill_status run_trial(const trial *chosen);

/* Opens it, checks that it succeeds, and closes it. */
void check_trial(trial t);

bool takes_pairs(rill_op op);
void *allocate(size_t count, size_t size);

/* numbers.c: sets the type and the data. */
void make_elements(trial *t);

/* streams.c */
void prepare_source(trial *t);
rill_stream make_source(const trial *t);
rill_stream *add_steps(rill_stream *s, const trial *t);

/* A number below 256 from an element's bytes. */
unsigned byte_hash(const void *element, size_t size);

#endif
