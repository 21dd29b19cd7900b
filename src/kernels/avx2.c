#include "kernels/kernels.h"

#ifdef __x86_64__
#define FORM_TABLE rill_kernels_avx2
#define FORM_BYTES 32
#define FORM_TARGET __attribute__((target("avx2,fma,bmi2,popcnt")))
#include "kernels/forms/table.h"
#endif
