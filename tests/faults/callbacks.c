#include "tests/faults/callbacks.h"

#include "base/arith.h"

#include <stdlib.h>
#include <string.h>

#define I64 RILL_TYPE_INIT(int64_t)
#define OWNER RILL_TYPE_INIT(owner)
#define DESCRIBE(Kind, fn, In, Out)                                      \
    {                                                                    \
        sizeof(Kind), #fn, 0, RILL_TYPE_INIT(In), RILL_TYPE_INIT(Out), { \
            fn                                                           \
        }                                                                \
    }

static rill_status called(const void *ctx, callback kind) {
    witness *const w = (witness *)ctx;
    const bool struck = ++w->calls[kind] == w->strike && kind == w->victim;
    return struck ? rill_fail(RILL_ERR_CALLBACK, "struck") : RILL_OK;
}

static void count_alive(const void *ctx, int change) {
    ((witness *)ctx)->alive += change;
}

static void closed(void *ctx) {
    count_alive(ctx, -1);
}

rill_stream *watched(rill_stream *s, witness *w) {
    count_alive(w, 1);
    return rill_on_close(s, closed, w);
}

static void count_from(int64_t first, size_t n, int64_t *out) {
    for (size_t i = 0; i < n; i++) out[i] = first + (int64_t)i;
}

static rill_status test_seven(const void *ctx, const void *in, size_t n, uint8_t *mask) {
    for (size_t i = 0; i < n; i++) mask[i] = ((const int64_t *)in)[i] % 7 != 0;
    return called(ctx, PREDICATE);
}
const rill_predicate not_sevenfold = DESCRIBE(rill_predicate, test_seven, int64_t, int64_t);

static rill_status say_yes(const void *ctx, const void *in, size_t n, uint8_t *mask) {
    (void)in;
    memset(mask, 1, n);
    return called(ctx, PREDICATE);
}
const rill_predicate always = DESCRIBE(rill_predicate, say_yes, int64_t, int64_t);

static rill_status say_no(const void *ctx, const void *in, size_t n, uint8_t *mask) {
    (void)in;
    memset(mask, 0, n);
    return called(ctx, PREDICATE);
}
const rill_predicate never = DESCRIBE(rill_predicate, say_no, int64_t, int64_t);

static rill_status halve(const void *ctx, const void *in, size_t n, void *out) {
    for (size_t i = 0; i < n; i++) ((int64_t *)out)[i] = ((const int64_t *)in)[i] / 2;
    return called(ctx, MAPPER);
}
const rill_mapper halved = DESCRIBE(rill_mapper, halve, int64_t, int64_t);

static rill_status take_sum(const void *ctx, const void *in, size_t n, void *out) {
    for (size_t i = 0; i < n; i++) ((int64_t *)out)[i] = ((const owner *)in)[i].sum;
    return called(ctx, MAPPER);
}
const rill_mapper sum_of_owner = DESCRIBE(rill_mapper, take_sum, owner, int64_t);

static rill_status divide(const void *ctx, const void *in, size_t n, void *out) {
    for (size_t i = 0; i < n; i++) ((int64_t *)out)[i] = ((const int64_t *)in)[i] % 13;
    return called(ctx, KEY);
}
const rill_key residue = DESCRIBE(rill_key, divide, int64_t, int64_t);

static rill_status scramble(const void *ctx, size_t first, size_t n, void *out) {
    for (size_t i = 0; i < n; i++) ((int64_t *)out)[i] = (int64_t)((first + i) * 7919 % 100003);
    return called(ctx, INDEXED);
}
const rill_indexed scrambled = DESCRIBE(rill_indexed, scramble, int64_t, int64_t);

static rill_status number_cells(const void *ctx, const rill_patch *patches, size_t n, void *out) {
    int64_t *next = out;
    for (const rill_patch *p = patches; p < patches + n; p++)
        for (size_t row = 0; row < p->rows; row++, next += p->length)
            count_from((int64_t)(p->index + row * p->pitch), p->length, next);
    return called(ctx, CELL);
}
typedef struct plane {
    size_t at[2];
} plane;
const rill_cell cell_index = DESCRIBE(rill_cell, number_cells, plane, int64_t);

static rill_status consume(const void *ctx, const void *in, size_t n) {
    (void)in, (void)n;
    return called(ctx, CONSUMER);
}
const rill_consumer ignore = DESCRIBE(rill_consumer, consume, int64_t, int64_t);

static rill_status reduce(const void *ctx, void *total, const void *in, size_t n, void *running) {
    for (size_t i = 0; i < n; i++) {
        *(uint64_t *)total += ((const uint64_t *)in)[i];
        if (running) ((uint64_t *)running)[i] = *(uint64_t *)total;
    }
    return called(ctx, REDUCER);
}
const rill_reducer plus = DESCRIBE(rill_reducer, reduce, int64_t, int64_t);

RILL_COMPARATOR(by_value, int64_t, a, b) {
    return (a > b) - (a < b);
}
static rill_status compare(const void *ctx, const rill_comparison *work) {
    const rill_status status = called(ctx, COMPARATOR);
    return status ? status : by_value->batch[0](NULL, work);
}
const rill_comparator ascending = DESCRIBE(rill_comparator, compare, int64_t, int64_t);

static rill_status step(const void *ctx, void *current, size_t n, void *out) {
    count_from(*(int64_t *)current + 1, n, out);
    *(int64_t *)current += (int64_t)n;
    return called(ctx, STEP);
}
const rill_step successor = DESCRIBE(rill_step, step, int64_t, int64_t);

static rill_status supply_ones(const void *ctx, size_t n, void *out) {
    for (size_t i = 0; i < n; i++) ((int64_t *)out)[i] = 1;
    return called(ctx, SUPPLIER);
}
const rill_supplier ones = DESCRIBE(rill_supplier, supply_ones, int64_t, int64_t);

static void emit(rill_downstream *to, int64_t x) {
    memcpy(to->next, &x, sizeof x);
    (void)rill_downstream_advance(to, sizeof x);
}

static rill_status emit_twice(const void *ctx, const void *in, size_t n, rill_downstream *to) {
    for (size_t i = 0; i < 2 * n; i++) emit(to, ((const int64_t *)in)[i / 2]);
    return called(ctx, MULTI_MAPPER);
}
const rill_multi_mapper twice = DESCRIBE(rill_multi_mapper, emit_twice, int64_t, int64_t);

static rill_status make_run(const void *ctx, const void *element, rill_stream *out) {
    *out = rill_tabulate((size_t)(*(const int64_t *)element & 3), &scrambled, ctx);
    watched(out, (witness *)ctx);
    return called(ctx, FLAT_MAPPER);
}
const rill_flat_mapper short_run = DESCRIBE(rill_flat_mapper, make_run, int64_t, int64_t);

static rill_status accumulate(const void *ctx, void *state, const rill_batch *batch,
                              void *running) {
    for (size_t i = 0; i < batch->count; i++) {
        const int64_t x = ((const int64_t *)batch->data)[i];
        const int64_t sum = atomic_fetch_add((_Atomic int64_t *)state, x) + x;
        if (running) ((int64_t *)running)[i] = sum;
    }
    return called(ctx, ACCUMULATOR);
}
const rill_accumulator add_up = DESCRIBE(rill_accumulator, accumulate, int64_t, int64_t);

static rill_status count_leaves(const void *ctx, void *state, const rill_batch *batch,
                                void *running) {
    (void)running;
    *(int64_t *)state += (int64_t)batch->count;
    return called(ctx, ACCUMULATOR);
}
const rill_accumulator add_leaves = DESCRIBE(rill_accumulator, count_leaves, rill_leaf, int64_t);

static rill_status combine(const void *ctx, void *left, void *right) {
    *(uint64_t *)left += *(uint64_t *)right;
    return called(ctx, COMBINER);
}
const rill_combiner add_sums = DESCRIBE(rill_combiner, combine, int64_t, int64_t);

static rill_status pull(void *ctx, void *out, size_t capacity, size_t *count) {
    witness *const w = ctx;
    *count = rill_least(capacity, (uint64_t)(w->size - w->pulled));
    count_from(atomic_fetch_add(&w->pulled, (int64_t)*count), *count, out);
    return called(ctx, PULL);
}

rill_stream of_pull(witness *w) {
    return rill_of_pull(RILL_TYPE(int64_t), pull, w);
}

typedef struct piece {
    witness *w;
    int64_t next, end;
} piece;

static piece *new_piece(piece value) {
    piece *const p = malloc(sizeof *p);
    if (!p) return NULL;
    *p = value;
    count_alive(p->w, 1);
    return p;
}

static uint64_t piece_size(const void *self) {
    const piece *const p = self;
    return (uint64_t)(p->end - p->next);
}

static rill_status advance_piece(void *self, void *out, size_t capacity, size_t *count) {
    piece *const p = self;
    *count = rill_least(capacity, piece_size(p));
    count_from(p->next, *count, out);
    p->next += (int64_t)*count;
    return called(p->w, PULL);
}

static rill_status split_piece(void *self, void **prefix) {
    piece *const p = self;
    const int64_t middle = p->next + (p->end - p->next) / 2;
    const rill_status status = called(p->w, TRY_SPLIT);
    if (status || middle == p->next) return status;
    *prefix = new_piece((piece){p->w, p->next, middle});
    if (*prefix) p->next = middle;
    return RILL_OK;
}

static void destroy_piece(void *self) {
    count_alive(((piece *)self)->w, -1);
    free(self);
}

rill_stream of_spliterator(witness *w) {
    static const rill_spliterator_def def = {
        sizeof def,    I64,          RILL_SPLIT_ORDERED | RILL_SPLIT_SIZED | RILL_SPLIT_SUBSIZED,
        advance_piece, split_piece,  piece_size,
        NULL,          destroy_piece};
    piece *const whole = new_piece((piece){w, 0, w->size});
    if (whole) return rill_of_spliterator(&def, whole);
    rill_stream s = rill_empty(RILL_TYPE(int64_t));
    return *rill_stream_fail(&s, rill_fail(RILL_ERR_NO_MEMORY, "no piece"));
}

static rill_status open_reader(void *ctx, bool any_order, void **state) {
    (void)any_order, (void)state;
    const rill_status status = called(ctx, OPEN);
    count_alive(ctx, !status);
    return status;
}

static rill_status read_some(void *ctx, void *state, uint64_t first, size_t *count, void *out,
                             uint64_t *positions) {
    (void)state, (void)positions;
    count_from((int64_t)first, *count, out);
    return called(ctx, READ);
}

static void close_reader(void *ctx, void *state) {
    (void)state;
    closed(ctx);
}

rill_stream of_reader(witness *w) {
    const rill_reader_def def = {sizeof def,  I64,       (uint64_t)w->size, 0,
                                 open_reader, read_some, close_reader,      closed};
    count_alive(w, 1);
    return rill_of_reader(&def, w);
}

static rill_status own(const void *ctx, callback kind, owner *o, int64_t sum) {
    const rill_status status = called(ctx, kind);
    if (status) return status;
    *o = (owner){sum, malloc(1)};
    if (!o->token) return rill_fail(RILL_ERR_NO_MEMORY, "no token");
    count_alive(ctx, 1);
    return RILL_OK;
}

void disown(const void *ctx, void *state) {
    free(((owner *)state)->token);
    count_alive(ctx, -1);
}

static rill_status supply(const void *ctx, void *state) {
    return own(ctx, SUPPLY, state, 0);
}

static rill_status finish(const void *ctx, void *state, void *result) {
    return own(ctx, FINISH, result, ((owner *)state)->sum);
}

static size_t saved_size(const void *ctx, const void *state) {
    (void)ctx, (void)state;
    return sizeof(int64_t);
}

static rill_status save(const void *ctx, const void *state, void *bytes) {
    memcpy(bytes, state, sizeof(int64_t));
    return called(ctx, SAVE);
}

static rill_status load(const void *ctx, void *state, const void *bytes, size_t size) {
    memcpy(state, bytes, size);
    return called(ctx, LOAD);
}

static const rill_combiner add_owners = DESCRIBE(rill_combiner, combine, owner, owner);

rill_collector *owning_collector(witness *w, uint32_t characteristics) {
    static const rill_accumulator add = DESCRIBE(rill_accumulator, accumulate, int64_t, owner);
    const bool finishes = !(characteristics & RILL_IDENTITY_FINISH);
    const rill_collector_def def = {.struct_size = sizeof def,
                                    .characteristics = characteristics,
                                    .accumulator = &add,
                                    .combiner = &add_owners,
                                    .supply = supply,
                                    .finish = finishes ? finish : NULL,
                                    .result = OWNER,
                                    .destroy = disown,
                                    .release = finishes ? disown : NULL,
                                    .saved_size = saved_size,
                                    .save = save,
                                    .load = load};
    return rill_collector_of(&def, w);
}

static rill_status integrate(const void *ctx, void *state, const void *in, size_t n,
                             rill_downstream *to, bool *stop) {
    (void)stop;
    ((owner *)state)->sum += (int64_t)n;
    for (size_t i = 0; i < n; i++) emit(to, ((const int64_t *)in)[i]);
    return called(ctx, INTEGRATOR);
}

static rill_status emit_sum(const void *ctx, void *state, rill_downstream *to) {
    emit(to, ((owner *)state)->sum);
    return called(ctx, FINISHER);
}

rill_gatherer *owning_gatherer(witness *w, bool combines) {
    static const rill_integrator pass_on = {.struct_size = sizeof pass_on,
                                            .input = I64,
                                            .output = I64,
                                            .batch = {integrate},
                                            .state = OWNER};
    static const rill_finisher last = DESCRIBE(rill_finisher, emit_sum, owner, int64_t);
    const rill_gatherer_def def = {sizeof def, supply, &pass_on, combines ? &add_owners : NULL,
                                   &last,      disown};
    return rill_gatherer_of(&def, w);
}
