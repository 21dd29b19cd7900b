/* A trial's sources and steps. Doubles and pairs go through the macros' kernels, which have loops
 * for masks and columns, and other types through kernels that copy bytes. */
#include "tests/arrays/trial.h"

#include "base/type.h"
#include "tests/io/fixture.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *element(const trial *t, size_t i) {
    return t->data + i * t->type.size;
}

static bool holds_pairs(const trial *t) {
    return t->target != CELLS && takes_pairs(t->op);
}

static rill_status copy_run(const void *ctx, size_t first, size_t n, void *out) {
    const trial *const t = ctx;
    memcpy(out, element(t, first), n * t->type.size);
    return RILL_OK;
}

static rill_status copy_patches(const void *ctx, const rill_patch *patches, size_t n, void *out) {
    const trial *const t = ctx;
    for (const rill_patch *p = patches; p < patches + n; p++)
        for (size_t row = 0; row < p->rows; row++) {
            (void)copy_run(t, p->index + row * p->pitch, p->length, out);
            out = (char *)out + p->length * t->type.size;
        }
    return RILL_OK;
}

static rill_status look_up(const void *ctx, const void *in, size_t n, void *out) {
    const trial *const t = ctx;
    for (size_t i = 0; i < n; i++)
        (void)copy_run(t, ((const uint64_t *)in)[i] % t->count, 1, (char *)out + i * t->type.size);
    return RILL_OK;
}

/* The stride is a prime above any count here, so it visits every position. */
static rill_status read_shuffled(void *ctx, void *state, uint64_t first, size_t *count, void *out,
                                 uint64_t *positions) {
    const trial *const t = ctx;
    (void)state;
    for (size_t i = 0; i < *count; i++) {
        const uint64_t at =
            t->seed % 2 ? t->count - 1 - first - i : (first + i) * 15485863 % t->count;
        (void)copy_run(t, at, 1, (char *)out + i * t->type.size);
        if (positions) positions[i] = at;
    }
    return RILL_OK;
}

RILL_INDEXED_WITH(double_at, double, i, char *, data) {
    return ((const double *)*data)[i];
}

RILL_INDEXED_WITH(pair_at, rill_pair, i, char *, data) {
    return ((const rill_pair *)*data)[i];
}

RILL_CELL_WITH(pair_in_cube, rill_pair, 3, i, at, char *, data) {
    return ((const rill_pair *)*data)[i];
}

RILL_STEP(successor, uint64_t, i) {
    return i + 1;
}

static void draw_box(trial *t, uint64_t *seed) {
    t->box = (rill_box){.struct_size = sizeof t->box, .rank = t->rank};
    for (size_t k = 0; k < t->rank; k++) {
        const size_t ghosts = t->shape[k] > 8 ? 3 : t->shape[k] > 2 ? 2 : 1;
        t->box.shape[k] = t->shape[k];
        t->box.begin[k] = random_below(seed, ghosts);
        t->box.end[k] = t->shape[k] - random_below(seed, ghosts);
    }
}

static void write_file(trial *t, uint64_t *seed) {
    static const char *const slices[] = {":", ":", ":", "::-1", "1:", "::2", ":-1"};
    const bool sliced = random_below(seed, 2);
    const int letter = rill_is_float(t->kind) ? 'f' : t->kind >= RILL_U8 ? 'u' : 'i';
    char descr[32], shape[24 * RILL_MAX_AXES] = "(";
    char *in_shape = shape + 1, *in_slice = t->slice;
    for (size_t k = 0; k < t->rank; k++) {
        in_shape += sprintf(in_shape, "%zu,%s", t->shape[k], k + 1 < t->rank ? "" : ")");
        in_slice += sprintf(in_slice, "%s%s", k ? "," : "", slices[sliced * random_below(seed, 7)]);
    }
    (void)snprintf(descr, sizeof descr, "'<%c%zu'", letter, t->type.size);
    t->path = write_npy("grid.npy", descr, t->source == FORTRAN_NPY, shape, t->data,
                        t->count * t->type.size);
}

void prepare_source(trial *t) {
    uint64_t seed = ~t->seed;
    draw_box(t, &seed);
    if ((t->source == NPY || t->source == FORTRAN_NPY) && t->type.kind != RILL_RECORD)
        write_file(t, &seed);
}

static rill_stream tabulated(const trial *t) {
    const rill_indexed f = {sizeof f, .output = t->type, .batch = {copy_run}};
    if (holds_pairs(t)) return rill_tabulate(t->count, pair_at, &t->data);
    if (t->type.kind == RILL_F64) return rill_tabulate(t->count, double_at, &t->data);
    return rill_tabulate(t->count, &f, t);
}

static rill_stream tabulated_box(const trial *t) {
    const rill_type coordinates = {RILL_RECORD, _Alignof(size_t), t->rank * sizeof(size_t)};
    const rill_cell f = {sizeof f, .input = coordinates, .output = t->type,
                         .batch = {copy_patches}};
    if (holds_pairs(t) && t->rank == 3) return rill_tabulate_box(&t->box, pair_in_cube, &t->data);
    return rill_tabulate_box(&t->box, &f, t);
}

static rill_stream strided(const trial *t, size_t offset, rill_type type) {
    return rill_of_strided(t->data + offset, t->count, (ptrdiff_t)t->type.size, type);
}

static rill_stream zipped(const trial *t) {
    if (!holds_pairs(t)) return strided(t, 0, t->type);
    /* Two overlapping arrays, or the two members. */
    const double *const x = (const double *)t->data;
    rill_stream a = t->seed % 2 ? rill_of_f64(x, t->count) : strided(t, 0, RILL_TYPE(double));
    rill_stream b = t->seed % 2 ? rill_of_f64(x + t->count, t->count)
                                : strided(t, t->count ? sizeof *x : 0, RILL_TYPE(double));
    return rill_zip(&a, &b);
}

static rill_stream from_reader(const trial *t) {
    const rill_reader_def def = {sizeof def, t->type, t->count, t->count, .read = read_shuffled};
    return rill_of_reader(&def, (void *)t);
}

static rill_stream joined(const trial *t) {
    const size_t cut = t->count / 3;
    rill_stream a = rill_of(t->data, cut, t->type);
    rill_stream b = rill_of(element(t, cut), t->count - cut, t->type);
    return rill_concat(&a, &b);
}

static rill_stream iterated(const trial *t) {
    const rill_mapper f = {sizeof f, .input = RILL_TYPE(uint64_t), .output = t->type,
                           .batch = {look_up}};
    rill_stream s = rill_iterate(&(uint64_t){0}, successor, NULL);
    return *rill_map(rill_limit(&s, t->count), &f, t);
}

rill_stream make_source(const trial *t) {
    const rill_file_options options = {sizeof options, .slice = t->slice};
    switch (t->source) {
    case ARRAY: return rill_of(t->data, t->count, t->type);
    case BOX: return rill_of_box(t->data, &t->box, t->type);
    case TABULATE: return tabulated(t);
    case TABULATE_BOX: return tabulated_box(t);
    case READER: return from_reader(t);
    case CONCAT: return joined(t);
    case ITERATE: return iterated(t);
    default: return t->path ? rill_of_files(&t->path, 1, &options) : zipped(t);
    }
}

unsigned byte_hash(const void *element, size_t size) {
    uint64_t words[3] = {0};
    memcpy(words, element, size);
    uint64_t seed = words[0] + 3 * words[1] + 5 * words[2];
    return (unsigned)(random_bits(&seed) >> 56);
}

static rill_status keep_below(unsigned bound, const trial *t, const char *in, size_t n,
                              uint8_t *mask) {
    for (size_t i = 0; i < n; i++) mask[i] = byte_hash(in + i * t->type.size, t->type.size) < bound;
    return RILL_OK;
}

static rill_status keep_most(const void *ctx, const void *in, size_t n, uint8_t *mask) {
    return keep_below(220, ctx, in, n, mask);
}

static rill_status keep_few(const void *ctx, const void *in, size_t n, uint8_t *mask) {
    return keep_below(20, ctx, in, n, mask);
}

static rill_status keep_none(const void *ctx, const void *in, size_t n, uint8_t *mask) {
    return keep_below(0, ctx, in, n, mask);
}

static rill_status copy_all(const void *ctx, const void *in, size_t n, void *out) {
    memcpy(out, in, n * ((const trial *)ctx)->type.size);
    return RILL_OK;
}

static rill_status ignore(const void *ctx, const void *in, size_t n) {
    (void)ctx, (void)in, (void)n;
    return RILL_OK;
}

static rill_status hash_keys(const void *ctx, const void *in, size_t n, void *out) {
    const size_t size = ((const trial *)ctx)->type.size;
    for (size_t i = 0; i < n; i++)
        ((uint8_t *)out)[i] = (uint8_t)byte_hash((const char *)in + i * size, size);
    return RILL_OK;
}

/* A shape has no room for more elements than it began with. */
static rill_status emit_copies(const void *ctx, const void *in, size_t n, rill_downstream *to) {
    const trial *const t = ctx;
    const size_t size = t->type.size;
    for (const char *x = in; n-- > 0; x += size) {
        const unsigned hash = byte_hash(x, size) % 4;
        for (unsigned k = 0; k < (t->target == AXES ? hash > 0 : hash); k++) {
            memcpy(to->next, x, size);
            (void)rill_downstream_advance(to, size);
        }
    }
    return RILL_OK;
}

RILL_MAPPER(negated, double, double, x) {
    return -x;
}

RILL_MAPPER(swapped, rill_pair, rill_pair, p) {
    return (rill_pair){p.y, p.x};
}

#define BY_HAND(Kernel, t, function) \
    (&(Kernel){sizeof(Kernel), .input = (t)->type, .output = (t)->type, .batch = {function}})

static rill_stream *add_step(rill_stream *s, step kind, const trial *t) {
    const rill_key key = {sizeof key, .input = t->type, .output = RILL_TYPE(uint8_t),
                          .batch = {hash_keys}};
    switch (kind) {
    case KEEP_MOST: return rill_filter(s, BY_HAND(rill_predicate, t, keep_most), t);
    case KEEP_FEW: return rill_filter(s, BY_HAND(rill_predicate, t, keep_few), t);
    case KEEP_NONE: return rill_filter(s, BY_HAND(rill_predicate, t, keep_none), t);
    case DROP_NAN: return t->type.kind == RILL_RECORD ? s : rill_drop_nan(s);
    case MAP:
        if (holds_pairs(t)) return rill_map(s, swapped, NULL);
        if (t->type.kind == RILL_F64) return rill_map(s, negated, NULL);
        return rill_map(s, BY_HAND(rill_mapper, t, copy_all), t);
    case PEEK: return rill_peek(s, BY_HAND(rill_consumer, t, ignore), t);
    case SKIP: return rill_skip(s, t->count / 5 + 1);
    case LIMIT: return rill_limit(s, t->count - t->count / 3);
    case SHARD: return rill_stream_size(s, &(uint64_t){0}) ? rill_shard(s, 1, 3) : s;
    case SORTED:
        return t->type.kind == RILL_RECORD ? rill_sorted_by_key(s, &key, t) : rill_sorted(s);
    case MAP_MULTI: return rill_map_multi(s, BY_HAND(rill_multi_mapper, t, emit_copies), t);
    default: return s;
    }
}

rill_stream *add_steps(rill_stream *s, const trial *t) {
    return add_step(add_step(s, t->steps[0], t), t->steps[1], t);
}
