/* What rill is and what it runs on. Every call here is safe from any thread. */
#ifndef RILL_SYSTEM_H
#define RILL_SYSTEM_H

#include <rill/status.h>

RILL_BEGIN_DECLS

/* The instruction sets that kernels are compiled for, and their number. */
typedef enum rill_isa {
    RILL_ISA_PORTABLE = 0, /* runs on any processor */
    RILL_ISA_AVX2 = 1,     /* x86-64 with vectors of 256 bits */
    RILL_ISA_AVX512 = 2    /* x86-64 with vectors of 512 bits */
} rill_isa;
#define RILL_ISA_COUNT 3

/* The version of these headers. */
#define RILL_VERSION_MAJOR 0
#define RILL_VERSION_MINOR 2
#define RILL_VERSION_PATCH 0

/* The version of the library, such as "0.2.0". The text is static. */
RILL_API const char *rill_version(void);

/* The instruction set that kernels run in: the best that the processor has, capped by the
 * environment variable RILL_ISA (portable, avx2 or avx512), which is read once. Any other value
 * of it fails every terminal with RILL_ERR_ARGUMENT. */
RILL_API rill_isa rill_active_isa(void);

/* "portable", "avx2" or "avx512". The text is static, and never null. */
RILL_API const char *rill_isa_name(rill_isa isa);

RILL_END_DECLS

#endif
