/* A description of a pipeline, which the model, rill and Java can each run.
 *
 * Every element stands for an integer, whatever its type, so one set of functions serves them all.
 * To add an operation: name it in a list here, then give it a case in model.c and in a run_ file,
 * and if Java has it, in tests/java/Compare.java. */
#ifndef RILL_TESTS_RECIPE_H
#define RILL_TESTS_RECIPE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

enum {
    JAVA = 1 << 0,      /* JDK 17 has it */
    NUMERIC = 1 << 1,   /* it takes no records */
    LAZY = 1 << 2,      /* it can run on an endless stream */
    BLIND = 1 << 3,     /* the set of its results does not depend on the order */
    STATELESS = 1 << 4, /* it treats each element alone */
    RENUMBERS = 1 << 5, /* its positions start from 0 */
    INDEXED = 1 << 6,   /* the source can be read at any index */
    SIZED = 1 << 7,
    ENDLESS = 1 << 8,
    PLAIN = JAVA | LAZY | BLIND | STATELESS
};

#define SOURCES(X)                          \
    X(RANGE, JAVA | INDEXED | SIZED)        \
    X(RANGE_CLOSED, JAVA | INDEXED | SIZED) \
    X(ARRAY, JAVA | INDEXED | SIZED)        \
    X(TABULATE, JAVA | INDEXED | SIZED)     \
    X(BUILDER, JAVA | INDEXED | SIZED)      \
    X(NODE, INDEXED | SIZED)                \
    X(EMPTY, JAVA | INDEXED | SIZED)        \
    X(PULL, JAVA)                           \
    X(SPLITERATOR, JAVA | SIZED)            \
    X(ITERATE_WHILE, JAVA)                  \
    X(ITERATE, JAVA | ENDLESS)              \
    X(GENERATE, ENDLESS)                    \
    X(CONCAT, JAVA)

#define STAGES(X)                                       \
    X(FILTER, PLAIN)                                    \
    X(MAP, PLAIN)                                       \
    X(PEEK, PLAIN)                                      \
    X(RETYPE, PLAIN)                                    \
    X(DROP_NAN, PLAIN | NUMERIC)                        \
    X(SKIP, JAVA | LAZY)                                \
    X(LIMIT, JAVA | LAZY)                               \
    X(TAKE_WHILE, JAVA | LAZY)                          \
    X(DROP_WHILE, JAVA | LAZY)                          \
    X(UNORDERED, JAVA | STATELESS)                      \
    X(DISTINCT, JAVA | LAZY | BLIND)                    \
    X(DISTINCT_BY_KEY, LAZY)                            \
    X(SORTED, JAVA | RENUMBERS)                         \
    X(SORTED_REVERSED, JAVA | RENUMBERS)                \
    X(SORTED_BY_KEY, JAVA | RENUMBERS)                  \
    X(SORTED_BY_KEY_REVERSED, JAVA | RENUMBERS)         \
    X(SORTED_BY, JAVA | RENUMBERS)                      \
    X(FLAT_MAP, JAVA | LAZY | RENUMBERS)                \
    X(MAP_MULTI, JAVA | LAZY | BLIND | RENUMBERS)       \
    X(PREFIX_SUM, NUMERIC | LAZY | RENUMBERS)           \
    X(PREFIX_SUM_EXCLUSIVE, NUMERIC | LAZY | RENUMBERS) \
    X(PREFIX_SCAN, LAZY | RENUMBERS)                    \
    X(PREFIX_SCAN_EXCLUSIVE, LAZY | RENUMBERS)          \
    X(WINDOW_FIXED, LAZY | RENUMBERS)                   \
    X(WINDOW_SLIDING, LAZY | RENUMBERS)                 \
    X(FOLD, RENUMBERS)                                  \
    X(SCAN, LAZY | RENUMBERS)                           \
    X(MAP_CONCURRENT, LAZY | RENUMBERS)                 \
    X(GATHER, LAZY | RENUMBERS)                         \
    X(GATHER_COMBINING, LAZY | RENUMBERS)               \
    X(AND_THEN, LAZY | RENUMBERS)

#define TERMINALS(X)           \
    X(TO_ARRAY, JAVA)          \
    X(TO_NODE, JAVA)           \
    X(COPY_INTO, 0)            \
    X(FOR_EACH, JAVA)          \
    X(FOR_EACH_ORDERED, JAVA)  \
    X(TO_ITERATOR, JAVA)       \
    X(TO_SPLITERATOR, JAVA)    \
    X(COUNT, JAVA)             \
    X(SUM, JAVA | NUMERIC)     \
    X(MINIMUM, JAVA | NUMERIC) \
    X(MAXIMUM, JAVA | NUMERIC) \
    X(REDUCE, JAVA)            \
    X(ANY_MATCH, JAVA | LAZY)  \
    X(ALL_MATCH, JAVA | LAZY)  \
    X(NONE_MATCH, JAVA | LAZY) \
    X(FIND_FIRST, JAVA | LAZY) \
    X(FIND_ANY, 0)             \
    X(COLLECT, JAVA)           \
    X(POSITIONS, 0)            \
    X(INEXACT_REDUCE, 0)

#define ENUMERATE(name, traits) name,
typedef enum source_kind { SOURCES(ENUMERATE) SOURCE_KINDS } source_kind;
typedef enum stage_kind { STAGES(ENUMERATE) STAGE_KINDS } stage_kind;
typedef enum terminal_kind { TERMINALS(ENUMERATE) TERMINAL_KINDS } terminal_kind;
typedef enum element_kind { INTEGERS, DOUBLES, RECORDS, ELEMENT_KINDS } element_kind;

typedef struct operation {
    const char *name;
    unsigned traits;
} operation;
extern const operation sources[SOURCE_KINDS], stages[STAGE_KINDS], terminals[TERMINAL_KINDS];

enum { MOST_STEPS = 16, MOST_FLOWS = 12, WINDOW = 3 };

/* An operation's parameters: a >= 1, b >= 1 and n >= 0. */
typedef struct arguments {
    int64_t a, b, n;
} arguments;

typedef struct step {
    stage_kind kind;
    arguments with;
    element_kind input, output;
    const struct flow *inner; /* of a flat map */
} step;

/* A source and its stages. Inside a flat map, the source varies with the outer element. */
typedef struct flow {
    source_kind source;
    arguments with;
    element_kind first_type, last_type;
    const struct flow *parts[2]; /* of a concatenation */
    size_t step_count;
    step steps[MOST_STEPS];
} flow;

/* It points into itself, so it cannot be copied. */
typedef struct recipe {
    terminal_kind terminal;
    arguments with;
    size_t flow_count;
    flow flows[MOST_FLOWS]; /* the first is the outermost */
} recipe;

/* Draws only operations that have all the `required` traits, on sources of up to `size`. */
void recipe_generate(recipe *r, uint64_t seed, unsigned required, int64_t size);

/* Writes it as words on one line, without the newline. */
void recipe_print(const recipe *r, FILE *to);

/* What a terminal gave: a list's length and digest, or 1 and a value, or 0 and 0 for nothing. */
typedef struct outcome {
    uint64_t count;
    uint64_t value;
} outcome;

#endif
