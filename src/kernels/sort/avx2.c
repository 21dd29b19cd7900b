#include "kernels/sort/sort.h"

#ifdef __x86_64__
#define FORM_TABLE rill_sort_avx2
#define FORM_BYTES 32
#define FORM_TARGET __attribute__((target("avx2,fma,bmi2,popcnt")))
#include "kernels/sort/table.h"
#endif
