#include "cli/reduce/transcript.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

void reduce_transcribe_number(reduce_transcript *c, uint64_t *number, uint64_t most) {
    if (c->out) {
        (void)fprintf(c->out, "%" PRIx64 " ", *number);
        return;
    }
    char *end;
    *number = strtoull(c->at, &end, 16);
    c->damaged |= end == c->at || *end != ' ' || *number > most;
    if (c->damaged)
        *number = 0;
    else
        c->at = end + 1;
}

void reduce_transcribe_flag(reduce_transcript *c, bool *flag) {
    uint64_t number = *flag;
    reduce_transcribe_number(c, &number, 1);
    *flag = number;
}

/* Codes whether a pointer is set. */
static bool is_there(reduce_transcript *c, const void *pointer) {
    bool there = pointer;
    reduce_transcribe_flag(c, &there);
    return there;
}

/* The length of something that takes at least a character for each of its items. */
static void code_length(reduce_transcript *c, uint64_t *length) {
    reduce_transcribe_number(c, length, PTRDIFF_MAX);
    if (c->out || strnlen(c->at, *length) == *length) return;
    c->damaged = true;
    *length = 0;
}

static void code_text(reduce_transcript *c, const char **text) {
    uint64_t length = c->out ? strlen(*text) : 0;
    code_length(c, &length);
    if (c->out) {
        (void)fputs(*text, c->out);
        return;
    }
    *text = memcpy(reduce_new(c->arena, length + 1, 1), c->at, length);
    c->at += length;
}

static void code_numbers(reduce_transcript *c, reduce_numbers *numbers) {
    uint64_t kind = numbers->kind;
    reduce_transcribe_number(c, &kind, RILL_F64);
    code_length(c, &numbers->count);
    if (!c->out) *numbers = reduce_numbers_new(c->arena, (rill_kind)kind, numbers->count);
    for (size_t i = 0; i < numbers->count; i++) {
        uint64_t bits;
        memcpy(&bits, (uint64_t *)numbers->data + i, sizeof bits);
        reduce_transcribe_number(c, &bits, UINT64_MAX);
        memcpy((uint64_t *)numbers->data + i, &bits, sizeof bits);
    }
}

static void code_attributes(reduce_transcript *c, reduce_attribute **list) {
    for (; is_there(c, *list); list = &(*list)->next) {
        if (!*list) *list = reduce_new(c->arena, 1, sizeof **list);
        code_text(c, &(*list)->name);
        if (is_there(c, (*list)->text))
            code_text(c, &(*list)->text);
        else
            code_numbers(c, &(*list)->numbers);
    }
}

/* Without its bounds. */
static void code_variable(reduce_transcript *c, reduce_variable *v, uint64_t most_dimensions) {
    code_text(c, &v->name);
    code_attributes(c, &v->attributes);
    code_numbers(c, &v->values);
    reduce_transcribe_flag(c, &v->is_mapping);
    reduce_transcribe_flag(c, &v->is_text);
    reduce_transcribe_number(c, &v->rank, most_dimensions);
    for (reduce_dimension *d = v->dimensions; d < v->dimensions + v->rank; d++) {
        if (is_there(c, d->name)) code_text(c, &d->name);
        reduce_transcribe_number(c, &d->length, UINT64_MAX);
        reduce_transcribe_number(c, &d->axis, REDUCE_NO_AXIS);
        reduce_transcribe_flag(c, &d->unlimited);
    }
}

static bool code_if_there(reduce_transcript *c, reduce_variable **v) {
    if (!is_there(c, *v)) return false;
    if (!*v) *v = reduce_new(c->arena, 1, sizeof **v);
    code_variable(c, *v, REDUCE_MOST_DIMENSIONS);
    return true;
}

static void code_variables(reduce_transcript *c, reduce_variable **list) {
    for (; code_if_there(c, list); list = &(*list)->next) (void)code_if_there(c, &(*list)->bounds);
}

void reduce_transcribe_field(reduce_transcript *c, reduce_field *field) {
    reduce_transcribe_number(c, &field->file, RILL_MAX_FILES);
    code_variable(c, &field->data, RILL_MAX_AXES);
    for (size_t k = 0; k < field->data.rank; k++) {
        reduce_transcribe_number(c, &field->whole[k], UINT64_MAX);
        code_variables(c, &field->coordinates[k]);
    }
    code_variables(c, &field->others);
    code_variables(c, &field->weights);
    code_attributes(c, &field->globals);
}
