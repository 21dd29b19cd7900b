/* A field, as CF has it: a variable with its coordinates and attributes, but without its values. It
 * describes one file, then the joined files, and in the end the output. All of it is in an arena.
 */
#ifndef RILL_CLI_REDUCE_FIELD_H
#define RILL_CLI_REDUCE_FIELD_H

#include "cli/reduce/arena.h"

#include <rill.h>

/* Each number takes 8 bytes. It is a double, and NaN if it is missing, unless the kind is wide. */
typedef struct reduce_numbers {
    rill_kind kind;
    uint64_t count;
    void *data;
} reduce_numbers;

typedef struct reduce_attribute {
    struct reduce_attribute *next;
    const char *name;
    const char *text; /* null for numbers */
    reduce_numbers numbers;
} reduce_attribute;

enum { REDUCE_MOST_DIMENSIONS = RILL_MAX_AXES + 1, REDUCE_NO_AXIS = RILL_MAX_AXES };

typedef struct reduce_dimension {
    const char *name; /* null if it has none */
    uint64_t length;  /* after the slice */
    uint64_t axis;    /* of the field, or REDUCE_NO_AXIS for the corners of cells */
    bool unlimited;
} reduce_dimension;

typedef struct reduce_variable {
    struct reduce_variable *next;
    struct reduce_variable *bounds; /* or null */
    const char *name;               /* without its group */
    reduce_attribute *attributes;
    reduce_numbers values;
    uint64_t rank;
    reduce_dimension dimensions[REDUCE_MOST_DIMENSIONS];
    bool is_mapping; /* a grid mapping, which has only attributes */
    bool is_text;    /* its values are characters, and its last dimension runs along them */
} reduce_variable;

typedef struct reduce_field {
    uint64_t file; /* the number of its operand */
    reduce_variable data;
    uint64_t whole[RILL_MAX_AXES];               /* the lengths before the slice */
    reduce_variable *coordinates[RILL_MAX_AXES]; /* or null */
    reduce_variable *others;                     /* auxiliary coordinates and grid mappings */
    reduce_variable *weights;                    /* or null */
    reduce_attribute *globals;
} reduce_field;

/* Not all of such a kind's values are doubles. */
static inline bool reduce_is_wide(rill_kind kind) {
    return kind == RILL_I64 || kind == RILL_U64;
}

/* The kind in which numbers of a kind are kept. */
static inline rill_kind reduce_kept_kind(rill_kind kind) {
    return reduce_is_wide(kind) ? kind : RILL_F64;
}

reduce_numbers reduce_numbers_new(reduce_arena *arena, rill_kind kind, uint64_t count);
long double reduce_number(const reduce_numbers *numbers, size_t i);

/* Makes them doubles, in place. */
double *reduce_as_doubles(reduce_numbers *numbers);

/* Compares as floats if either holds those. NaNs are equal. */
bool reduce_numbers_agree(const reduce_numbers *a, const reduce_numbers *b);

/* The same for coordinates, which programs round differently in their last digits. */
bool reduce_places_agree(const reduce_numbers *a, const reduce_numbers *b);

/* The product of its lengths, or UINT64_MAX if that is less. */
uint64_t reduce_size(const reduce_variable *v);

/* Whether it has one of these axes, a bit each. */
bool reduce_spans(const reduce_variable *v, uint32_t axes);

/* Its own name, or else "dim_0" and so on. */
const char *reduce_axis_name(const reduce_field *field, size_t axis);

/* Each gives null if the list has none of that name. */
reduce_variable *reduce_variable_find(reduce_variable *list, const char *name);
reduce_attribute *reduce_attribute_find(reduce_attribute *list, const char *name);
const char *reduce_text_of(const reduce_variable *v, const char *attribute);

/* Replaces the attribute or appends it, or removes it if the text is null. Nothing is copied. */
void reduce_attribute_set(reduce_arena *arena, reduce_attribute **list, const char *name,
                          const char *text);

#endif
