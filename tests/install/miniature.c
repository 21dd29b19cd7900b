/* Stands in for the sources of rill and of the libraries that it links, so that the build's own
 * rules can be tried in a moment. With no part named it is a whole program on its own. */
#include <stdio.h>

#define PUBLIC __attribute__((visibility("default")))

PUBLIC const char *rill_fault(void);
PUBLIC int rill_links_core(void), rill_links_hdf5(void), rill_links_netcdf(void);
PUBLIC int hwloc_get_api_version(void), H5open(void), nc_inq_libvers(void);
PUBLIC int libdeflate_alloc_decompressor(void);

#if !defined(PART) || PART == 1
/* What the arithmetic gets wrong, in this file and in the process, or NULL. */
const char *rill_fault(void) {
    static const volatile double inputs[] = {1, 0x1p53, 0x1p-1022, 0, 1 + 0x1p-30, 5};
    const double one = inputs[0], large = inputs[1], zero = inputs[3], near = inputs[4];
    const volatile double subnormal = inputs[2] / 2, undefined = zero / zero;
    if ((one + large) - large != 0) return "reordered or too precise";
    if (near * near - one != 0x1p-29) return "fused";
    if (inputs[5] / 3 != 0x1.aaaaaaaaaaaabp0) return "a reciprocal, or a float constant";
    if (!__builtin_isnan(undefined)) return "no NaN";
    return subnormal == 0 ? "flushed to zero" : NULL;
}
#endif

#if PART == 1
int rill_links_core(void) {
    return hwloc_get_api_version();
}
#elif PART == 2
int rill_links_hdf5(void) {
    return H5open() + libdeflate_alloc_decompressor();
}
#elif PART == 3
int rill_links_netcdf(void) {
    return nc_inq_libvers();
}
#else
int main(void) {
#ifdef PART
    printf("%d ", rill_links_core() + rill_links_hdf5() + rill_links_netcdf());
#endif
    return puts(rill_fault() ? rill_fault() : "strict") < 0;
}
#endif
