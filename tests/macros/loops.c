/* Typical kernels, each of which must vectorise. */
#include <math.h>
#include <rill.h>

typedef struct limits {
    double low, high;
} limits;

typedef struct narrow {
    float low, high;
} narrow;

typedef double pair[2];

typedef struct arrays {
    const double *x, *y;
} arrays;

typedef struct budget {
    double mass, energy, speed;
} budget;

typedef struct fields {
    double *e;
    const double *rho, *u;
} fields;

static double cube(double x) {
    return x * x * x;
}

/* clang-format off */
RILL_PREDICATE(above_half, double, x) { return x > 0.5; }
RILL_PREDICATE(small, float, x) { return fabsf(x) < 1.0F; }
RILL_PREDICATE(large, int32_t, x) { return x > 1000; }
RILL_PREDICATE_WITH(within, double, x, limits, c) { return x >= c->low && x <= c->high; }
RILL_MAPPER(square, double, double, x) { return x * x; }
RILL_MAPPER(through_helper, double, double, x) { return cube(x) + 1; }
RILL_MAPPER(widen, float, double, x) { return (double)x * 0.1; }
RILL_MAPPER(checked, double, double, x) { return RILL_REQUIRE(x >= 0) ? x * x : 0; }
RILL_MAPPER_WITH(shift, double, double, x, limits, c) { return x > 0 ? x - c->low : c->high; }
RILL_INDEXED_WITH(product, double, i, arrays, c) { return c->x[i] * c->y[i]; }
RILL_PREDICATE_WITH(within_f32, float, x, narrow, c) { return x >= c->low && x <= c->high; }
RILL_PREDICATE_WITH(outside, double, x, pair, c) { return x < (*c)[0] || x > (*c)[1]; }
RILL_CELL_WITH(cell_product, double, 3, i, at, arrays, c) { return c->x[i] * c->y[at[2]] + c->y[at[1]]; }
RILL_INDEXED_WITH(step, budget, i, fields, f) { f->e[i] += 0.5 * f->u[i]; const budget b = {f->rho[i], f->rho[i] * f->e[i], fabs(f->u[i])}; return b; }
RILL_MAPPER(powers, double, budget, x) { const budget b = {x, x * x, cube(x)}; return b; }
RILL_CELL_WITH(cell_budget, budget, 3, i, at, fields, f) { const budget b = {f->rho[i], f->rho[i] * f->e[i], f->u[at[2]]}; return b; }
/* clang-format on */

/* Unused kernels would leave no code to look at. */
const void *loops[] = {above_half, small,   large, within,  square,     through_helper,
                       widen,      checked, shift, product, within_f32, outside};
const void *cell_loops[] = {cell_product, cell_budget};
const void *record_loops[] = {step, powers};
