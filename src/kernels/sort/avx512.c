#include "kernels/sort/sort.h"

#ifdef __x86_64__
#define FORM_TABLE rill_sort_avx512
#define FORM_BYTES 64
#define FORM_TARGET \
    __attribute__((target("avx2,fma,bmi2,popcnt,avx512f,avx512dq,avx512bw,avx512vl,avx512cd")))
#include "kernels/sort/table.h"
#endif
