#include "cli/reduce/repeats.h"

#include "cli/reduce/axis.h"

#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>

typedef struct operand {
    uint64_t device;
    uint64_t inode;
    size_t number;
} operand;

static int by_file(const void *left, const void *right) {
    const operand *const a = left;
    const operand *const b = right;
    if (a->device != b->device) return a->device < b->device ? -1 : 1;
    if (a->inode != b->inode) return a->inode < b->inode ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
}

/* A file that cannot be examined is left for its reader to refuse. */
rill_status reduce_check_operands(const cli_options *options) {
    if (options->allow_repeats) return RILL_OK;
    reduce_arena arena = {0};
    operand *const all = reduce_new(&arena, options->operand_count, sizeof *all);
    size_t n = 0;
    for (size_t i = 0; i < options->operand_count; i++) {
        struct stat file;
        if (stat(options->operands[i], &file) == 0)
            all[n++] = (operand){file.st_dev, file.st_ino, i};
    }
    qsort(all, n, sizeof *all, by_file);
    rill_status status = RILL_OK;
    for (size_t i = 1; i < n && !status; i++)
        if (all[i - 1].device == all[i].device && all[i - 1].inode == all[i].inode)
            status = rill_fail(
                RILL_ERR_FORMAT, "%s and %s are one file; --allow-repeats counts it twice",
                options->operands[all[i - 1].number], options->operands[all[i].number]);
    reduce_arena_free(&arena);
    return status;
}

typedef struct cell {
    long double point;
    const reduce_field *piece;
    size_t index;
} cell;

static int by_point(const void *left, const void *right) {
    const cell *const a = left;
    const cell *const b = right;
    if (a->point != b->point) return a->point < b->point ? -1 : 1;
    return (a->piece > b->piece) - (a->piece < b->piece);
}

/* The point or the two edges of a cell. */
static reduce_numbers numbers_of(const reduce_variable *v, const cell *c, size_t count) {
    return (reduce_numbers){v->values.kind, count, (uint64_t *)v->values.data + count * c->index};
}

static bool has_edges(const reduce_variable *v) {
    return v->bounds && v->bounds->values.count == 2 * v->values.count;
}

/* The edges of a longitude's cell may be a turn apart. */
static bool coincide(const cell *low, const cell *high, bool longitudes) {
    const reduce_variable *const a = low->piece->coordinates[0];
    const reduce_variable *const b = high->piece->coordinates[0];
    const reduce_numbers points[] = {numbers_of(a, low, 1), numbers_of(b, high, 1)};
    if (reduce_places_agree(&points[0], &points[1])) return true;
    if (longitudes || !has_edges(a) || !has_edges(b)) return false;
    const reduce_numbers edges[] = {numbers_of(a->bounds, low, 2), numbers_of(b->bounds, high, 2)};
    return reduce_bounds_overlap(&edges[0], &edges[1]);
}

rill_status reduce_check_cells(const reduce_job *job, const reduce_field *pieces, size_t n) {
    const reduce_variable *const first = job->field.coordinates[0];
    if (!first || job->options->allow_repeats) return RILL_OK;
    reduce_arena arena = {0};
    size_t count = 0;
    for (size_t i = 0; i < n; i++) count += pieces[i].coordinates[0]->values.count;
    cell *const cells = reduce_new(&arena, count, sizeof *cells);
    count = 0;
    for (const reduce_field *p = pieces; p < pieces + n; p++)
        for (size_t i = 0; i < p->coordinates[0]->values.count; i++) {
            cells[count] = (cell){reduce_number(&p->coordinates[0]->values, i), p, i};
            if (!isnan(cells[count].point)) count++;
        }
    qsort(cells, count, sizeof *cells, by_point);
    const bool longitudes = reduce_is_longitude(first);
    const char *const *const paths = job->options->operands;
    rill_status status = RILL_OK;
    for (size_t i = 1; i < count && !status; i++)
        if (cells[i - 1].piece != cells[i].piece && coincide(&cells[i - 1], &cells[i], longitudes))
            status = rill_fail(
                RILL_ERR_FORMAT,
                "%s and %s overlap in %s, at %.15Lg; --allow-repeats joins them as they are",
                paths[cells[i - 1].piece->file], paths[cells[i].piece->file], first->name,
                cells[i].point);
    reduce_arena_free(&arena);
    return status;
}
