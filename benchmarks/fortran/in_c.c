/* The call that sums.f90 compares with. */
#include <rill.h>

#include <math.h>

double sum_in_c(const double *x, size_t n);

double sum_in_c(const double *x, size_t n) {
    double sum = NAN;
    rill_stream s = rill_of_f64(x, n);
    (void)rill_sum_f64(rill_parallel(&s), &sum);
    return sum;
}
