/* What a recipe means, worked out on whole lists with no regard for speed. It calls no rill. */
#ifndef RILL_TESTS_MODEL_H
#define RILL_TESTS_MODEL_H

#include "tests/property/recipe.h"

enum { LONGEST_LIST = 20000 };

typedef struct item {
    int64_t value;
    uint64_t position;
} item;

typedef struct list {
    item *items; /* released with free() */
    size_t count, capacity;
    bool endless; /* these are only the first elements */
    bool unfit;   /* too long, too large for a double, or in need of more than the first elements */
    bool indexed; /* an indexed source, with stateless stages */
    uint64_t span; /* the positions that it takes up in a concatenation; 0 if its elements say */
} list;

/* The elements that reach the terminal. */
list model_elements(const recipe *r);

/* The terminal's result: the first element for FIND_ANY, and for INEXACT_REDUCE only the count.
 * False if the model cannot tell, and the recipe must not be run. */
bool model_outcome(const recipe *r, const list *elements, outcome *out);

/* Whether `got` is one of the results that the terminal may give. */
bool model_allows(const recipe *r, const list *elements, outcome want, outcome got);

#endif
