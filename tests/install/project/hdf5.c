/* A user's program, in C and in C++, that reaches libhdf5 without naming it or its headers. */
#include <rill.h>
#include <rill/hdf5.h>

#include <string.h>

int main(int argc, char **argv) {
    const char *const path = "absent.h5";
    double sum = 0;
    if (argc < 1 || rill_is_hdf5(argv[0])) return 1;
    rill_stream s = rill_of_hdf5(&path, 1, NULL);
    return rill_sum_f64(&s, &sum) != RILL_ERR_IO || !strstr(rill_last_error(), path);
}
