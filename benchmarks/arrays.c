/* Results that are arrays: along axes, over segments and into cells. */
#include "benchmarks/bench.h"

#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A grid is outer x length x inner, and its middle axis is the one reduced. */
typedef struct problem {
    size_t n;
    size_t outer, length, inner;
    float *f;
    double *x;
    double *y;        /* weights, the vector that a matrix multiplies, or a baseline's scratch */
    int64_t *offsets; /* of the matrix's rows */
    int32_t *columns;
    rill_deposit *deposits;
    double *out;
    size_t cells;
    int threads; /* 0 for the default team */
} problem;

enum { GHOSTS = 2 };

bench_fn tuned_first, tuned_first_mean, tuned_first_variance, tuned_first_max, tuned_middle;
bench_fn tuned_rows, tuned_triples, tuned_row_means, tuned_present_means, tuned_weighted, tuned_box;
bench_fn tuned_csr, tuned_skewed, tuned_atomic;

#if BENCH_TUNED

#ifdef __AVX512F__
enum { LANES = 8 };
#elif defined(__AVX__)
enum { LANES = 4 };
#else
enum { LANES = 2 };
#endif
typedef double vector __attribute__((vector_size(LANES * sizeof(double))));
typedef int64_t lane_mask __attribute__((vector_size(LANES * sizeof(double))));

/* A thread's totals stay in its L2, and are loaded and stored once for DEPTH slices. Blocks that
 * fit L1 were slower, since their short runs defeat the prefetcher. */
enum { DEPTH = 4, LINE = 16 };

typedef struct block {
    size_t from, count;
} block;

static block my_block(const problem *p) {
    const size_t me = (size_t)omp_get_thread_num(), team = (size_t)omp_get_num_threads();
    const size_t lines = p->inner / LINE, from = lines * me / team * LINE;
    return (block){from, lines * (me + 1) / team * LINE - from};
}

/* Runs its statement for each float v in a block, and its place i there. */
/* clang-format off */
#define FOR_BLOCK(p, b, i, v, ...) \
    for (size_t t = 0, pitch = (p)->inner; t < (p)->length; t += DEPTH) { \
        const float *const slices = (p)->f + t * pitch + (b).from; \
        _Pragma("omp simd") for (size_t i = 0; (i) < (b).count; (i)++) \
            _Pragma("GCC unroll 4") for (size_t d = 0; d < DEPTH; d++) { \
                const float v = slices[d * pitch + (i)]; \
                __VA_ARGS__; \
            } \
    }
/* clang-format on */

double tuned_first(void *data) {
    const problem *p = data;
#pragma omp parallel
    {
        const block b = my_block(p);
        double *const sum = memset(p->out + b.from, 0, b.count * sizeof *sum);
        FOR_BLOCK(p, b, i, v, sum[i] += v)
    }
    return 0;
}

double tuned_first_mean(void *data) {
    const problem *p = data;
#pragma omp parallel
    {
        const block b = my_block(p);
        double *const sum = memset(p->out + b.from, 0, b.count * sizeof *sum);
        int32_t *const count = memset((int32_t *)p->y + b.from, 0, b.count * sizeof *count);
        FOR_BLOCK(p, b, i, v, sum[i] += isnan(v) ? 0 : v, count[i] += !isnan(v))
        for (size_t i = 0; i < b.count; i++) sum[i] /= count[i];
    }
    return 0;
}

double tuned_first_variance(void *data) {
    const problem *p = data;
    const double n = (double)p->length;
#pragma omp parallel
    {
        const block b = my_block(p);
        double *const sum = memset(p->out + b.from, 0, b.count * sizeof *sum);
        double *const squares = memset(p->y + b.from, 0, b.count * sizeof *squares);
        FOR_BLOCK(p, b, i, v, sum[i] += v, squares[i] += (double)v * v)
        for (size_t i = 0; i < b.count; i++) sum[i] = (squares[i] - sum[i] * sum[i] / n) / n;
    }
    return 0;
}

double tuned_first_max(void *data) {
    const problem *p = data;
#pragma omp parallel
    {
        const block b = my_block(p);
        float *const most = memcpy((float *)p->y + b.from, p->f + b.from, b.count * sizeof *most);
        FOR_BLOCK(p, b, i, v, most[i] = v > most[i] ? v : most[i])
        for (size_t i = 0; i < b.count; i++) p->out[b.from + i] = most[i];
    }
    return 0;
}

double tuned_middle(void *data) {
    const problem *p = data;
    const size_t length = p->length, inner = p->inner;
#pragma omp parallel for schedule(static)
    for (size_t o = 0; o < p->outer; o++) {
        double *restrict sum = p->out + o * inner;
        memset(sum, 0, inner * sizeof *sum);
        for (size_t t = 0; t < length; t += 2) {
            const double *restrict x = p->x + (o * length + t) * inner;
            for (size_t i = 0; i < inner; i++) sum[i] += x[i] + x[inner + i];
        }
    }
    return 0;
}

static inline vector load_vector(const double *x) {
    vector v;
    memcpy(&v, x, sizeof v);
    return v;
}

static inline double across(vector v) {
    for (size_t half = LANES / 2; half > 0; half /= 2)
        for (size_t i = 0; i < half; i++) v[i] += v[i + half];
    return v[0];
}

/* Every row here is a whole number of triples of vectors. */
static inline double row_sum(const double *x, size_t length) {
    vector a = {0}, b = {0}, c = {0};
    for (const double *end = x + length; x < end; x += (size_t)3 * LANES) {
        a += load_vector(x);
        b += load_vector(x + LANES);
        c += load_vector(x + (size_t)2 * LANES);
    }
    return across(a + b + c);
}

double tuned_rows(void *data) {
    const problem p = *(const problem *)data;
#pragma omp parallel for schedule(static) firstprivate(p)
    for (size_t r = 0; r < p.cells; r++) p.out[r] = row_sum(p.x + r * p.length, p.length);
    return 0;
}

double tuned_row_means(void *data) {
    const problem p = *(const problem *)data;
#pragma omp parallel for schedule(static) firstprivate(p)
    for (size_t r = 0; r < p.cells; r++)
        p.out[r] = row_sum(p.x + r * p.length, p.length) / (double)p.length;
    return 0;
}

double tuned_triples(void *data) {
    const problem *p = data;
    const double *x = p->x;
    double *out = p->out;
    const size_t cells = p->cells;
#pragma omp parallel for simd schedule(simd : static)
    for (size_t r = 0; r < cells; r++) out[r] = x[3 * r] + x[3 * r + 1] + x[3 * r + 2];
    return 0;
}

double tuned_present_means(void *data) {
    const problem p = *(const problem *)data;
#pragma omp parallel for schedule(static) firstprivate(p)
    for (size_t r = 0; r < p.cells; r++) {
        vector sum = {0};
        lane_mask count = {0};
        for (size_t i = 0; i < p.length; i += LANES) {
            const vector v = load_vector(p.x + r * p.length + i);
            const lane_mask present = v <= INFINITY;
            sum += (vector)((lane_mask)v & present);
            count -= present;
        }
        p.out[r] = across(sum) / across(__builtin_convertvector(count, vector));
    }
    return 0;
}

double tuned_weighted(void *data) {
    const problem p = *(const problem *)data;
#pragma omp parallel for schedule(static) firstprivate(p)
    for (size_t r = 0; r < p.cells; r++) {
        vector sum = {0}, weight = {0};
        for (size_t i = r * p.length; i < (r + 1) * p.length; i += LANES) {
            sum += load_vector(p.x + i) * load_vector(p.y + i);
            weight += load_vector(p.y + i);
        }
        p.out[r] = across(sum) / across(weight);
    }
    return 0;
}

double tuned_box(void *data) {
    const problem p = *(const problem *)data;
#pragma omp parallel for schedule(static) firstprivate(p)
    for (size_t r = 0; r < p.cells; r++) {
        const bool ghost = r < GHOSTS || r >= p.cells - GHOSTS;
        p.out[r] = ghost ? 0 : row_sum(p.x + r * p.length + GHOSTS, p.length - (size_t)2 * GHOSTS);
    }
    return 0;
}

double tuned_csr(void *data) {
    const problem p = *(const problem *)data;
#pragma omp parallel for schedule(static) firstprivate(p)
    for (size_t r = 0; r < p.cells; r++) {
        double sum = 0;
        for (int64_t j = p.offsets[r]; j < p.offsets[r + 1]; j++) sum += p.x[j] * p.y[p.columns[j]];
        p.out[r] = sum;
    }
    return 0;
}

/* It knows which segment is the long one. */
double tuned_skewed(void *data) {
    const problem *p = data;
    const double *x = p->x;
    const size_t giant = p->cells / 2;
    const int64_t from = p->offsets[giant], to = p->offsets[giant + 1];
    double sum = 0;
#pragma omp parallel for simd schedule(simd : static) reduction(+ : sum)
    for (int64_t j = from; j < to; j++) sum += x[j];
    for (size_t r = 0; r < p->cells; r++) {
        p->out[r] = r == giant ? sum : 0;
        if (r == giant) continue;
        for (int64_t j = p->offsets[r]; j < p->offsets[r + 1]; j++) p->out[r] += x[j];
    }
    return 0;
}

double tuned_atomic(void *data) {
    const problem p = *(const problem *)data;
#pragma omp parallel firstprivate(p)
    {
#pragma omp for schedule(static)
        for (size_t c = 0; c < p.cells; c++) p.out[c] = 0;
#pragma omp for schedule(static)
        for (size_t i = 0; i < p.n; i++) {
#pragma omp atomic
            p.out[p.deposits[i].cell] += p.deposits[i].value;
        }
    }
    return 0;
}

#endif
#if BENCH_RILL

/* The scale fills the mantissas of the small values too. */
static double *signed_values(size_t n, uint64_t seed) {
    double *x = bench_uniform(n, seed);
#pragma omp parallel for schedule(static)
    for (size_t i = 0; i < n; i++) x[i] = (x[i] - 0.5) * (100 * M_PI);
    return x;
}

/* A number below n that is unrelated to the size and sign of x. */
static size_t draw(double x, size_t n) {
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    return (size_t)(bits * 0x9e3779b97f4a7c15U >> 32) * n >> 32;
}

static problem *new_problem(size_t n, size_t cells) {
    problem *p = bench_alloc(sizeof *p);
    *p = (problem){.n = n, .x = signed_values(n, 1), .cells = cells};
    p->out = bench_uniform(cells, 2);
    return p;
}

static problem *grid(size_t n, size_t length, size_t inner) {
    problem *p = new_problem(n, n / length);
    p->outer = n / length / inner;
    p->length = length;
    p->inner = inner;
    return p;
}

static problem *with_missing(problem *p) {
#pragma omp parallel for schedule(static)
    for (size_t i = 0; i < p->n; i++)
        if (draw(p->x[i], 10) < 3) p->x[i] = NAN;
    return p;
}

static problem *as_floats(problem *p) {
    p->f = bench_alloc(p->n * sizeof *p->f);
#pragma omp parallel for schedule(static)
    for (size_t i = 0; i < p->n; i++) p->f[i] = (float)p->x[i];
    free(p->x);
    p->x = NULL;
    p->y = bench_uniform(p->cells, 3);
    return p;
}

static problem *with_weights(problem *p) {
    p->y = signed_values(p->n, 3);
#pragma omp parallel for schedule(static)
    for (size_t i = 0; i < p->n; i++) p->y[i] = fabs(p->y[i]);
    return p;
}

/* Rows of 20 to 34 entries, in the bands of a stencil on a cube of 114 points a side. */
static problem *matrix(size_t n) {
    enum { SIDE = 114 };
    problem *p = new_problem(n, n / 27);
    p->y = signed_values(p->cells + (size_t)4 * SIDE * SIDE, 3);
    p->offsets = bench_alloc((p->cells + 1) * sizeof *p->offsets);
    p->columns = bench_alloc(n * sizeof *p->columns);
    for (size_t r = 0; r < p->cells; r++)
        p->offsets[r] = (int64_t)(27 * r + (r ? draw(p->y[r], 8) : 0));
    p->offsets[p->cells] = (int64_t)n;
#pragma omp parallel for schedule(static)
    for (size_t r = 0; r < p->cells; r++)
        for (int64_t j = p->offsets[r], k = 0; j < p->offsets[r + 1]; j++, k++)
            p->columns[j] = (int32_t)((int64_t)r + k % 3 + (k / 3 % 3 + k / 9 % 4 * SIDE) * SIDE);
    return p;
}

static problem *one_giant(size_t n) {
    problem *p = new_problem(n, 1000);
    p->offsets = bench_alloc((p->cells + 1) * sizeof *p->offsets);
    for (size_t r = 0; r <= p->cells; r++)
        p->offsets[r] = (int64_t)(r <= p->cells / 2 ? 5 * r : n - 5 * (p->cells - r));
    return p;
}

static problem *deposits(size_t n, size_t cells) {
    problem *p = new_problem(n, cells);
    p->deposits = bench_alloc(n * sizeof *p->deposits);
#pragma omp parallel for schedule(static)
    for (size_t i = 0; i < n; i++) p->deposits[i] = (rill_deposit){draw(p->x[i], cells), p->x[i]};
    return p;
}

static problem *over_600_decades(problem *p) {
    for (size_t i = 0; i < p->n; i++)
        p->deposits[i].value = ldexp(p->x[i], (int)draw(p->x[i] * M_E, 1993) - 1006);
    return p;
}

static void destroy(void *data) {
    problem *p = data;
    free(p->f);
    free(p->x);
    free(p->y);
    free(p->offsets);
    free(p->columns);
    free(p->deposits);
    free(p->out);
    free(p);
    rill_trim();
}

/* It leaves the output spoilt, so that a variant cannot pass on the work of the one before. */
static double digest(void *data) {
    const problem *p = data;
    double sum = 0;
    for (size_t c = 0; c < p->cells; c++) {
        sum += fabs(p->out[c]) * (double)(1 + c % 7);
        p->out[c] = NAN;
    }
    return sum;
}

/* A grain makes a large team fork, however little work there is for it. */
static rill_stream *in_parallel(rill_stream *s, const problem *p) {
    if (p->threads > 2) rill_grain(s, 1 << 14);
    return p->threads ? rill_threads(s, p->threads) : rill_parallel(s);
}

static rill_stream values(const problem *p) {
    return p->f ? rill_of_f32(p->f, p->n) : rill_of_f64(p->x, p->n);
}

static double reduce(rill_stream *s, rill_op op, const problem *p) {
    const size_t shape[] = {p->outer, p->length, p->inner};
    bench_ok(rill_reduce_axes(in_parallel(s, p), op, shape, 3, 1 << 1, p->out, p->cells));
    return 0;
}

static double collect(rill_stream s, rill_collector *c, const problem *p) {
    bench_ok(rill_collect(in_parallel(&s, p), c, p->out, p->cells * sizeof *p->out));
    return 0;
}

static double sums(void *data) {
    rill_stream s = values(data);
    return reduce(&s, RILL_OP_SUM, data);
}

static double variances(void *data) {
    rill_stream s = values(data);
    return reduce(&s, RILL_OP_VARIANCE, data);
}

static double maxima(void *data) {
    rill_stream s = values(data);
    return reduce(&s, RILL_OP_MAX, data);
}

static double present_means(void *data) {
    rill_stream s = values(data);
    return reduce(rill_drop_nan(&s), RILL_OP_MEAN, data);
}

static double weighted_means(void *data) {
    const problem *p = data;
    rill_stream x = values(p), w = rill_of_f64(p->y, p->n);
    rill_stream s = rill_zip(&x, &w);
    return reduce(&s, RILL_OP_WEIGHTED_MEAN, p);
}

static double box_sums(void *data) {
    const problem *p = data;
    const rill_box box = {.struct_size = sizeof box,
                          .rank = 2,
                          .shape = {p->outer, p->length},
                          .begin = {GHOSTS, GHOSTS},
                          .end = {p->outer - GHOSTS, p->length - GHOSTS}};
    rill_stream s = rill_of_box(p->x, &box, RILL_TYPE(double));
    return reduce(&s, RILL_OP_SUM, p);
}

static rill_collector *reducing(rill_op op, const problem *p) {
    const size_t shape[] = {p->outer, p->length, p->inner};
    return rill_reducing_axes(op, shape, 3, 1 << 1);
}

static double collect_sums(void *data) {
    return collect(values(data), reducing(RILL_OP_SUM, data), data);
}

static double collect_means(void *data) {
    return collect(values(data), reducing(RILL_OP_MEAN, data), data);
}

typedef struct sparse {
    const double *a, *x;
    const int32_t *columns;
} sparse;

RILL_INDEXED_WITH(entry, double, j, sparse, m) {
    return m->a[j] * m->x[m->columns[j]];
}

static double segment_sums(rill_stream *s, const problem *p) {
    bench_ok(
        rill_reduce_segments_i64(in_parallel(s, p), RILL_OP_SUM, p->offsets, p->out, p->cells));
    return 0;
}

static double multiply(void *data) {
    const problem *p = data;
    const sparse m = {p->x, p->y, p->columns};
    rill_stream s = rill_tabulate(p->n, entry, &m);
    rill_follow(&s, m.a, sizeof *m.a);
    rill_follow(&s, m.columns, sizeof *m.columns);
    return segment_sums(&s, p);
}

static double skewed_sums(void *data) {
    rill_stream s = values(data);
    return segment_sums(&s, data);
}

static double deposit(void *data) {
    const problem *p = data;
    rill_stream s = rill_of(p->deposits, p->n, RILL_TYPE(rill_deposit));
    bench_ok(rill_reduce_cells(in_parallel(&s, p), RILL_OP_SUM, p->out, p->cells));
    return 0;
}

static double collect_deposits(void *data) {
    const problem *p = data;
    return collect(rill_of(p->deposits, p->n, RILL_TYPE(rill_deposit)),
                   rill_reducing_cells(RILL_OP_SUM, p->cells), p);
}

/* `made` is an expression of the number of elements, n. */
#define ARRAYS(id, title, count, made, work, ...)                                           \
    static void *create_##id(size_t n) {                                                    \
        return made;                                                                        \
    }                                                                                       \
    BENCH_CASE(id, .name = "arrays/" title, .elements = (count), .create = create_##id,     \
               .destroy = destroy, .digest = digest, .tolerance = 1e-10, .needs_mib = 1024, \
               .variants = {{"rill", .run = (work)}, {__VA_ARGS__}})

enum { SLICES = 576, POINTS = 69120, N = SLICES * POINTS, ROW = 360, DEPOSITS = 10000000 };
enum { PADDED = ROW + 2 * GHOSTS, WITH_GHOSTS = N / ROW * PADDED };

ARRAYS(first, "first-axis", N, as_floats(grid(n, SLICES, POINTS)), sums, "tuned", tuned_first,
       .at_most = 1.25)
ARRAYS(rows, "rows-360", N, grid(n, ROW, 1), sums, "tuned", tuned_rows, .at_most = 1.5)
ARRAYS(triples, "rows-3", N, grid(n, 3, 1), sums, "tuned", tuned_triples, .at_most = 2.5)
ARRAYS(middle, "middle-axis", N, grid(n, 192, ROW), sums, "tuned", tuned_middle, .at_most = 2.5)
ARRAYS(first_missing, "missing-first", N, as_floats(with_missing(grid(n, SLICES, POINTS))),
       present_means, "tuned", tuned_first_mean, .at_most = 2.5)
ARRAYS(rows_missing, "missing-rows", N, with_missing(grid(n, ROW, 1)), present_means, "tuned",
       tuned_present_means, .at_most = 2.5)
ARRAYS(csr, "csr", N, matrix(n), multiply, "tuned", tuned_csr, .at_most = 2.5)
ARRAYS(few_cells, "cells-2^12", DEPOSITS, deposits(n, 1 << 12), deposit, "omp atomic", tuned_atomic,
       .at_most = 0.5)
ARRAYS(many_cells, "cells-2^21", DEPOSITS, deposits(n, 1 << 21), deposit, "omp atomic",
       tuned_atomic, .at_most = 1)

ARRAYS(collect_first, "collect-first", N, as_floats(grid(n, SLICES, POINTS)), collect_sums, "tuned",
       .run = tuned_first)
ARRAYS(collect_zonal, "collect-zonal", N, grid(n, ROW, 1), collect_means, "tuned",
       .run = tuned_row_means)
ARRAYS(box, "box", WITH_GHOSTS, grid(n, PADDED, 1), box_sums, "tuned", .run = tuned_box)
ARRAYS(variance, "variance", N, as_floats(grid(n, SLICES, POINTS)), variances, "tuned",
       .run = tuned_first_variance)
ARRAYS(maximum, "maximum", N, as_floats(grid(n, SLICES, POINTS)), maxima, "tuned",
       .run = tuned_first_max)
ARRAYS(weighted, "weighted-mean", N, with_weights(grid(n, ROW, 1)), weighted_means, "tuned",
       .run = tuned_weighted)
ARRAYS(giant, "one-segment", N, one_giant(n), skewed_sums, "tuned", .run = tuned_skewed)

/* Memory is weighed in a child, whose pools are cold and whose team nothing can shrink. */
#define CHILD "RILL_BENCH_ARRAYS"

enum { MESH = 1 << 21, WIDE_MESH = 1 << 16, WEIGHED = 3 * MESH };
typedef enum load { CELLS, COLLECTED_CELLS, COLLECTED_AXES, AXES, SEGMENTS, DECADES } load;

typedef struct request {
    load load;
    int threads;
} request;

typedef struct weight {
    double digest;
    size_t peak;
} weight;

static problem *problem_for(load l) {
    switch (l) {
    case CELLS:
    case COLLECTED_CELLS: return deposits(WEIGHED, MESH);
    case COLLECTED_AXES:
    case AXES: return grid(WEIGHED, 3, MESH);
    case SEGMENTS: return matrix((size_t)2 * WEIGHED);
    default: return over_600_decades(deposits((size_t)16 * WIDE_MESH, WIDE_MESH));
    }
}

/* A process's first parallel stream also reads the topology, which is no cost of these calls. */
static void start_rill(void) {
    double sum;
    rill_stream s = rill_range(0, 2);
    bench_ok(rill_sum_f64(rill_grain(rill_threads(&s, 2), 1), &sum));
    rill_trim();
}

__attribute__((constructor)) static void serve(void) {
    static bench_fn *const work[] = {[CELLS] = deposit,
                                     [COLLECTED_CELLS] = collect_deposits,
                                     [COLLECTED_AXES] = collect_sums,
                                     [AXES] = sums,
                                     [SEGMENTS] = multiply,
                                     [DECADES] = deposit};
    if (!getenv(CHILD)) return;
    problem *p = NULL;
    omp_set_num_threads(2);
    start_rill();
    for (request r; read(STDIN_FILENO, &r, sizeof r) == sizeof r;) {
        if (!p) p = problem_for(r.load);
        p->threads = r.threads;
        const size_t resident = bench_reset_peak();
        work[r.load](p);
        const size_t peak = bench_peak();
        const weight w = {digest(p), peak > resident ? peak - resident : 0};
        if (write(STDOUT_FILENO, &w, sizeof w) != sizeof w) bench_die("cannot send a peak");
    }
    exit(0);
}

typedef struct scales {
    bench_child child;
    request request;
    weight latest;
} scales;

static void *start_child(request r) {
    scales *s = bench_alloc(sizeof *s);
    *s = (scales){.child = bench_child_start(CHILD "=1", NULL), .request = r};
    return s;
}

static void stop_child(void *data) {
    bench_child_stop(&((scales *)data)->child);
    free(data);
}

static double weigh(void *data) {
    scales *s = data;
    bench_child_ask(&s->child, &s->request, sizeof s->request, &s->latest, sizeof s->latest);
    return s->latest.digest;
}

static size_t peak_in_child(void *data) {
    return ((const scales *)data)->latest.peak;
}

/* The target is `bytes` for the cells, and 1 MiB a thread. */
#define WEIGH(id, title, load, count, threads, bytes)                                \
    static void *start_##id(size_t n) {                                              \
        (void)n;                                                                     \
        return start_child((request){load, threads});                                \
    }                                                                                \
    BENCH_CASE(id, .name = "arrays/memory-" title "-" #threads, .elements = (count), \
               .create = start_##id, .destroy = stop_child, .peak = peak_in_child,   \
               .memory_mib = (bytes) / 0x1p20 + (threads), .variants = {{"rill", .run = weigh}})

#define WEIGH_TEAMS(id, title, load, count, bytes) \
    WEIGH(id##_two, title, load, count, 2, bytes)  \
    WEIGH(id##_many, title, load, count, 256, bytes)

WEIGH_TEAMS(cells, "cells", CELLS, WEIGHED, 64.0 * MESH)
WEIGH_TEAMS(collected_cells, "collect-cells", COLLECTED_CELLS, WEIGHED, 64.0 * MESH)
WEIGH_TEAMS(collected_axes, "collect-axes", COLLECTED_AXES, WEIGHED, 64.0 * MESH)
WEIGH_TEAMS(axes, "axes", AXES, WEIGHED, 0)
WEIGH_TEAMS(segments, "segments", SEGMENTS, (size_t)2 * WEIGHED, 0)
/* The bound is that of docs/limits.md, for two copies of the cells. */
WEIGH(decades, "600-decades", DECADES, (size_t)16 * WIDE_MESH, 2, 2 * 1280.0 * WIDE_MESH)

#endif
