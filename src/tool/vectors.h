/* For kernels that are written by hand: one body, and a second function of it for AVX2. */
#ifndef RILL_TOOL_VECTORS_H
#define RILL_TOOL_VECTORS_H

#define CLI_INLINED static inline __attribute__((always_inline))

#ifdef __x86_64__
#define CLI_WIDE_VECTORS __attribute__((target("avx2")))
#else
#define CLI_WIDE_VECTORS
#endif

#endif
