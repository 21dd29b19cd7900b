/* Conjugate gradients on the problem of Sandia's HPCCG: a 27-point stencil, stored as a sparse
 * matrix, whose solution is 1 everywhere. Threads share the rows, and with -DUSE_MPI the ranks
 * share the grid's layers.
 *
 *     cg [SIDE LAYERS MOST-ITERATIONS FORM...]
 *
 * It solves on SIDE x SIDE x LAYERS cells once for each FORM, which is `plain` or `rill`. The two
 * differ only in their dot products. With rill's, the iterations and the bits of the residual are
 * the same on any number of ranks and threads. The time has a line of its own, for
 * rill scale --time-from 'took (.*) s'. */
#include <math.h>
#include <omp.h>
#include <rill.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef USE_MPI
#include <rill/mpi.h>
#endif

enum { STENCIL = 27, BLOCK = 1024 };
#define TOLERANCE 1e-12

static int rank = 0, ranks = 1;

/* This rank's rows. Columns count from its first, so those in the layer below are negative. */
typedef struct problem {
    int32_t layer, rows;
    size_t *starts;
    int32_t *columns;
    double *values;
    double *b, *x, *r, *q;
    double *p; /* with a layer of the neighbours' at each end */
} problem;

static void require(bool ok, const char *cause) {
    if (ok) return;
    (void)fprintf(stderr, "cg: %s\n", cause);
#ifdef USE_MPI
    MPI_Abort(MPI_COMM_WORLD, 1);
#endif
    exit(1);
}

static void exchange_layers(const problem *a) {
#ifdef USE_MPI
    const int below = rank > 0 ? rank - 1 : MPI_PROC_NULL;
    const int above = rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL;
    MPI_Sendrecv(a->p, a->layer, MPI_DOUBLE, below, 0, a->p + a->rows, a->layer, MPI_DOUBLE, above,
                 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Sendrecv(a->p + a->rows - a->layer, a->layer, MPI_DOUBLE, above, 0, a->p - a->layer,
                 a->layer, MPI_DOUBLE, below, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
#else
    (void)a;
#endif
}

static inline double row_times_p(const problem *a, int32_t row) {
    double sum = 0;
    for (size_t k = a->starts[row]; k < a->starts[row + 1]; k++)
        sum += a->values[k] * a->p[a->columns[k]];
    return sum;
}

/* The two steps that end in a dot product. */
typedef struct form {
    double (*multiply)(const problem *a);              /* q = A p, and p . q */
    double (*advance)(const problem *a, double alpha); /* x += alpha p, r -= alpha q, and r . r */
} form;

typedef struct span {
    int32_t first, end;
} span;

/* The rows of the calling thread, in a parallel region. */
static span own_rows(const problem *a) {
    const int64_t thread = omp_get_thread_num(), threads = omp_get_num_threads();
    return (span){(int32_t)(a->rows * thread / threads),
                  (int32_t)(a->rows * (thread + 1) / threads)};
}

static double plain_sum_of_ranks(double sum) {
#ifdef USE_MPI
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
#endif
    return sum;
}

static double plain_multiply(const problem *a) {
    double dot = 0;
#pragma omp parallel for reduction(+ : dot)
    for (int32_t i = 0; i < a->rows; i++) {
        a->q[i] = row_times_p(a, i);
        dot += a->p[i] * a->q[i];
    }
    return plain_sum_of_ranks(dot);
}

static double plain_advance(const problem *a, double alpha) {
    double *const x = a->x, *const r = a->r;
    const double *const p = a->p, *const q = a->q;
    double dot = 0;
    /* clang 14 gets this wrong as one `parallel for simd`. */
#pragma omp parallel reduction(+ : dot)
    {
        const span own = own_rows(a);
        double sum = 0;
#pragma omp simd reduction(+ : sum)
        for (int32_t i = own.first; i < own.end; i++) {
            x[i] += alpha * p[i];
            r[i] -= alpha * q[i];
            sum += r[i] * r[i];
        }
        dot += sum;
    }
    return plain_sum_of_ranks(dot);
}

/* Rounding comes last. Sums that each rank had rounded would depend on the ranks. */
static double exact_sum_of_ranks(rill_total *total) {
#ifdef USE_MPI
    require(rill_mpi_allreduce(total, 1, MPI_COMM_WORLD) == RILL_OK, rill_last_error());
#endif
    return rill_total_round(total);
}

/* Each thread adds its products in one go. Short bursts of wide vectors between the rows would keep
 * some processors at a lower clock throughout. */
static double exact_multiply(const problem *a) {
    rill_total dot = {0};
#pragma omp parallel reduction(rill_sum : dot)
    {
        const span own = own_rows(a);
        for (int32_t i = own.first; i < own.end; i++) a->q[i] = row_times_p(a, i);
        rill_total_add_products(&dot, a->p + own.first, a->q + own.first,
                                (size_t)(own.end - own.first));
    }
    return exact_sum_of_ranks(&dot);
}

/* A block's values are still in the cache when the total takes them. */
static double exact_advance(const problem *a, double alpha) {
    double *const x = a->x, *const r = a->r;
    const double *const p = a->p, *const q = a->q;
    rill_total dot = {0};
#pragma omp parallel for reduction(rill_sum : dot)
    for (int32_t first = 0; first < a->rows; first += BLOCK) {
        const int32_t end = a->rows - first < BLOCK ? a->rows : first + BLOCK;
#pragma omp simd
        for (int32_t i = first; i < end; i++) {
            x[i] += alpha * p[i];
            r[i] -= alpha * q[i];
        }
        rill_total_add_products(&dot, r + first, r + first, (size_t)(end - first));
    }
    return exact_sum_of_ranks(&dot);
}

/* Returns the number of iterations. */
static int solve(const problem *a, form f, int most, double *residual) {
    double *const p = a->p, *const r = a->r;
#pragma omp parallel for simd
    for (int32_t i = 0; i < a->rows; i++) {
        a->x[i] = a->q[i] = 0;
        r[i] = p[i] = a->b[i];
    }
    double squares = f.advance(a, 0);
    const double enough = squares * TOLERANCE * TOLERANCE;
    int iterations = 0;
    for (; iterations < most && squares > enough; iterations++) {
        exchange_layers(a);
        const double before = squares;
        squares = f.advance(a, before / f.multiply(a));
        const double beta = squares / before;
#pragma omp parallel for simd
        for (int32_t i = 0; i < a->rows; i++) p[i] = r[i] + beta * p[i];
    }
    *residual = sqrt(squares);
    return iterations;
}

static void *allocate(size_t count, size_t size) {
    void *const memory = rill_alloc(count, size, RILL_PLACE_BLOCKED);
    require(memory, rill_last_error());
    return memory;
}

static void add_row(problem *a, int32_t row, int32_t side, bool bottom, bool top) {
    const int32_t x = row % side, y = row / side % side;
    size_t k = a->starts[row];
    a->b[row] = 0;
    for (int32_t dz = bottom ? 0 : -1; dz <= !top; dz++)
        for (int32_t dy = y ? -1 : 0; dy <= (y + 1 < side); dy++)
            for (int32_t dx = x ? -1 : 0; dx <= (x + 1 < side); dx++, k++) {
                a->columns[k] = row + dz * a->layer + dy * side + dx;
                a->values[k] = dx || dy || dz ? -1 : STENCIL;
                a->b[row] += a->values[k];
            }
    a->starts[row + 1] = k;
}

static problem make_problem(int32_t side, int32_t layers) {
    const int64_t first = (int64_t)layers * rank / ranks,
                  end = (int64_t)layers * (rank + 1) / ranks;
    require(layers >= ranks, "each rank needs a layer");
    require((double)side * side * (double)(end - first + 2) < 1e9, "the grid is too large");
    problem a = {.layer = side * side, .rows = side * side * (int32_t)(end - first)};
    const size_t n = (size_t)a.rows;
    a.starts = allocate(n + 1, sizeof *a.starts);
    a.columns = allocate(n * STENCIL, sizeof *a.columns);
    a.values = allocate(n * STENCIL, sizeof *a.values);
    a.b = allocate(n, sizeof *a.b);
    a.x = allocate(n, sizeof *a.x);
    a.r = allocate(n, sizeof *a.r);
    a.q = allocate(n, sizeof *a.q);
    a.p = (double *)allocate(n + 2 * (size_t)a.layer, sizeof *a.p) + a.layer;
    a.starts[0] = 0;
    for (int32_t row = 0; row < a.rows; row++) {
        const int64_t z = first + row / a.layer;
        add_row(&a, row, side, z == 0, z + 1 == layers);
    }
    return a;
}

static void free_problem(const problem *a) {
    void *const arrays[] = {a->starts, a->columns, a->values, a->b,
                            a->x,      a->r,       a->q,      a->p - a->layer};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++) rill_free(arrays[i]);
}

/* Returns whether it converged. */
static bool run(const problem *a, const char *name, int most) {
    const bool exact = strcmp(name, "rill") == 0;
    require(exact || strcmp(name, "plain") == 0, "a form is plain or rill");
    const form f =
        exact ? (form){exact_multiply, exact_advance} : (form){plain_multiply, plain_advance};
    double residual;
    (void)plain_sum_of_ranks(0); /* so that all start together */
    const double start = omp_get_wtime();
    const int iterations = solve(a, f, most, &residual);
    const double seconds = omp_get_wtime() - start;
    for (int32_t i = 0; i < a->rows && iterations < most; i++)
        require(fabs(a->x[i] - 1) < 1e-8, "the solution is wrong");
    if (rank == 0)
        printf("%s: %d iterations, residual %a\n%s took %.6f s\n", name, iterations, residual, name,
               seconds);
    return iterations < most;
}

static int32_t positive(const char *text) {
    char *end;
    const long value = strtol(text, &end, 10);
    require(!*end && value > 0 && value <= INT32_MAX, "sizes and iterations are positive integers");
    return (int32_t)value;
}

int main(int argc, char **argv) {
#ifdef USE_MPI
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
#endif
    static char *defaults[] = {"cg", "20", "20", "150", "plain", "rill"};
    const bool self_test = argc == 1;
    if (self_test) argc = 6, argv = defaults;
    require(argc > 4, "usage: cg [SIDE LAYERS MOST-ITERATIONS FORM...]");
    const problem a = make_problem(positive(argv[1]), positive(argv[2]));
    for (int i = 4; i < argc; i++)
        require(run(&a, argv[i], positive(argv[3])) || !self_test, "it does not converge");
    free_problem(&a);
#ifdef USE_MPI
    MPI_Finalize();
#endif
    return 0;
}
