#include "tests/property/recipe.h"

#include <inttypes.h>

#define DESCRIBE(name, traits) {#name, traits},
const operation sources[] = {SOURCES(DESCRIBE)};
const operation stages[] = {STAGES(DESCRIBE)};
const operation terminals[] = {TERMINALS(DESCRIBE)};

static const char *const type_names[] = {"i64", "f64", "record"};

static void print_operation(const operation *op, element_kind type, arguments w, FILE *to) {
    (void)fprintf(to, "%s %s %" PRId64 " %" PRId64 " %" PRId64 " ", op->name, type_names[type], w.a,
                  w.b, w.n);
}

static void print_flow(const flow *f, FILE *to) {
    (void)fputs("( ", to);
    print_operation(&sources[f->source], f->first_type, f->with, to);
    for (size_t i = 0; i < 2 && f->source == CONCAT; i++) print_flow(f->parts[i], to);
    for (const step *s = f->steps; s < f->steps + f->step_count; s++) {
        print_operation(&stages[s->kind], s->output, s->with, to);
        if (s->inner) print_flow(s->inner, to);
    }
    (void)fputs(") ", to);
}

void recipe_print(const recipe *r, FILE *to) {
    print_flow(r->flows, to);
    print_operation(&terminals[r->terminal], r->flows->last_type, r->with, to);
}
