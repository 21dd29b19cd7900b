/* A user's program, in C and in C++. Only an exact sum keeps the ones between the large terms. */
#include <rill.h>

RILL_MAPPER(twice, double, double, x) {
    return 2 * x;
}

int main(void) {
    const double values[] = {1e30, 1, 1, -1e30};
    double sum = 0;
    rill_stream s = rill_of_f64(values, 4);
    rill_parallel(&s);
    rill_map(&s, twice, NULL);
    return rill_sum_f64(&s, &sum) != RILL_OK || sum != 4;
}
