/* Splitters for keys of any width, drawn from a sample of the input. */
#ifndef RILL_OPS_SORT_SPLITTERS_H
#define RILL_OPS_SORT_SPLITTERS_H

#include "exec/run.h"
#include "kernels/sort/sort.h"
#include "ops/sort/ordering.h"

/* Chooses 2^levels - 1 of them, each of o->width words, in memory from the arena. They depend on
 * the input alone. */
rill_status rill_splitters_choose(rill_run *run, const rill_ordering *o, const void *in, size_t n,
                                  uint32_t levels, rill_arena *arena, rill_splitters *out);

/* Finds the buckets of n keys of `width` words. */
void rill_splitters_classify(const rill_splitters *by, size_t width, const int64_t *words, size_t n,
                             uint16_t *buckets);

#endif
