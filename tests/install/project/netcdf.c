/* A user's program, in C and in C++, that reaches libnetcdf without naming it or its headers. */
#include <rill.h>
#include <rill/netcdf.h>

#include <stdio.h>

/* A classic file: no dimensions or attributes, and the integer v, which is 7, at byte 64. */
static const char file[] = "CDF\1\0\0\0\0"
                           "\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"
                           "\0\0\0\13\0\0\0\1\0\0\0\1v\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"
                           "\0\0\0\4\0\0\0\4\0\0\0\100\0\0\0\7";

int main(void) {
    const char *const path = "seven.nc";
    FILE *const out = fopen(path, "wb");
    if (!out || fwrite(file, sizeof file - 1, 1, out) != 1 || fclose(out) != 0) return 1;
    double mean = 0;
    rill_stream s = rill_of_netcdf(&path, 1, NULL);
    return rill_mean(&s, &mean) != RILL_OK || mean != 7;
}
