/* Every kernel macro, on numbers, pointers and structs, in code that is both C11 and C++17. */
#include <rill.h>

typedef struct point {
    double x, y;
} point;

struct tagged {
    int32_t *hits;
    int32_t weight;
};

static double total;

/* clang-format off */
RILL_PREDICATE(positive, double, x) { return x > 0; }
RILL_PREDICATE(named, const char *, text) { return text[0] != '\0'; }
RILL_PREDICATE(unused_kernel, uint8_t, ignored) { return true; }
RILL_PREDICATE_WITH(near, point, p, point, c) { return p.x - c->x < 1 && p.y - c->y < 1; }
RILL_PREDICATE_WITH(starts, const char *, text, const char *, c) { return text[0] == (*c)[0]; }
RILL_KEY(initial, const char *, char, t) { return *t; }
RILL_KEY_WITH(moved, point, double, p, double, c) { return p.x + *c; }
RILL_FLAT_MAPPER(up_to, int32_t, int64_t, n) { return rill_range(0, n); }
RILL_FLAT_MAPPER_WITH(coordinates, point, double, p, size_t, n) { return rill_of_f64(&RILL_ELEMENT->x, *n); }
RILL_MAPPER(add_one, int64_t, int64_t, i) { return i + 1; }
RILL_MAPPER(rest, const char *, const char *, in) { return in + 1; }
RILL_MAPPER(flip, point, point, p) { const point out = {p.y, p.x}; return out; }
RILL_MAPPER(inverse, double, double, x) { return RILL_REQUIRE(x > 0) ? 1 / x : 0; }
RILL_MAPPER_WITH(weigh, int16_t, int32_t, n, struct tagged, ctx) { return n * ctx->weight; }
RILL_INDEXED(half_index, double, i) { return (double)i / 2; }
RILL_INDEXED_WITH(word, const char *, i, const char *const *, words) { return (*words)[i]; }
RILL_CONSUMER(tally, float, x) { total += (double)x; }
RILL_CONSUMER_WITH(hit, uint8_t, x, struct tagged, c) { c->hits[x]++; }
RILL_REDUCER(add, double, a, b) { return a + b; }
RILL_REDUCER(first, const char *, a, b) { return a; }
RILL_REDUCER_WITH(nearest, point, a, b, double, c) { return a.x - *c < b.x - *c ? a : b; }
RILL_ACCUMULATOR(gather, point, s, double, x) { s->x += x; }
RILL_ACCUMULATOR_WITH(gather_with, uint64_t, s, const char *, t, char, c) { *s += t[0] == *c; }
RILL_COMBINER(join, point, left, right) { left->x += right->x; }
RILL_COMBINER_WITH(join_with, uint64_t, left, right, char, c) { *left += *right; }
RILL_MULTI_MAPPER(both, point, double, p) { RILL_EMIT(p.x); RILL_EMIT(p.y); }
RILL_MULTI_MAPPER_WITH(tails, const char *, const char *, t, char, c) { while (*t != *c && RILL_EMIT(t)) t++; }
RILL_INTEGRATOR(rising, double, best, double, double, x) { return x > *best ? RILL_EMIT(*best = x) : true; }
RILL_INTEGRATOR_WITH(lag, point, s, double, point, x, double, c) { s->x = x; return x < *c && RILL_EMIT(*s); }
RILL_FINISHER(last_point, point, s, point) { RILL_EMIT(*s); }
RILL_FINISHER_WITH(last_word, int, s, const char *, const char *, c) { if (*s) RILL_EMIT(*c); }
RILL_COMPARATOR(by_initial, const char *, a, b) { return a[0] - b[0]; }
RILL_COMPARATOR_WITH(by_x, point, a, b, int, sign) { return *sign * ((a.x > b.x) - (a.x < b.x)); }
RILL_STEP(onward, const char *, text) { return text + 1; }
RILL_STEP_WITH(shift, point, p, double, c) { p.x += *c; return p; }
RILL_SUPPLIER(nothing, const char *) { return ""; }
RILL_SUPPLIER_WITH(ticket, int32_t, struct tagged, c) { return ++*c->hits; }
RILL_CELL(diagonal, bool, 2, i, at) { return at[0] == at[1]; }
RILL_CELL_WITH(cell_word, const char *, 3, i, at, const char *const *, words) { return (*words)[i]; }
RILL_PAIR(labelled, const char *, label, point, where);
RILL_ENUMERATED(numbered, labelled);
RILL_LOOP(indexes, rill_total, s, a, b) { for (size_t i = a; i < b; i++) rill_total_add(s, (double)i); }
RILL_LOOP_WITH(letters, int, s, begin, end, const char *, c) { while (begin < end) *s += (*c)[begin++]; }
/* clang-format on */

/* Some warnings come only from code that is generated, and only used kernels are. */
const void *sample[] = {positive, named,   near,       starts,      add_one, rest,     flip,
                        inverse,  weigh,   half_index, word,        tally,   hit,      add,
                        first,    nearest, gather,     gather_with, join,    join_with};
const void *emitting[] = {both, tails, rising, lag, last_point, last_word};
const void *comparators[] = {by_initial, by_x};
const void *sample_sources[] = {onward, shift, nothing, ticket};
const void *keys_and_streams[] = {initial, moved, up_to, coordinates};
const void *cells[] = {diagonal, cell_word};
rill_stream heights(const point *points, size_t n);
rill_stream heights(const point *points, size_t n) {
    return RILL_OF_FIELD(points, n, point, y);
}
const void *hand_written[] = {indexes, letters};

/* The extra loops ask no more of a type than the others do. */
typedef enum shade { DARK, LIGHT } shade;
typedef const double triple[3];
/* clang-format off */
RILL_MAPPER(shade_of, triple, shade, v) { return v[0] > v[2] ? DARK : LIGHT; }
RILL_MAPPER(narrowed, double, int8_t, x) { return (int8_t)x; }
#ifdef __cplusplus
struct awkward {
    double a, b;
    explicit awkward(double x) noexcept : a(x), b(x) {}
    awkward(awkward &&) = default;
    awkward &operator=(awkward &&) = default;
    void operator&() const = delete;
};
RILL_MAPPER(to_awkward, double, awkward, x) { return awkward(x); }
const void *only_in_cpp[] = {to_awkward};
#endif
/* clang-format on */
const void *odd_types[] = {shade_of, narrowed};
