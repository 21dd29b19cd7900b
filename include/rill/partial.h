/* Results in parts, for job arrays and MPI. Each process collects its shard into a partial result,
 * and merging those gives exactly what one run would, on any mix of machines.
 *
 * The built-in collectors can be saved, except the quantiles, joining and those that compare with a
 * comparator. Records, as elements or keys, are saved as their bytes. An inexact rill_reducing, or
 * a collector of your own, is combined part by part, so its bits may depend on the shards. */
#ifndef RILL_PARTIAL_H
#define RILL_PARTIAL_H

#include <rill/collector.h>
#include <rill/node.h>

RILL_BEGIN_DECLS

/* Keeps part k, counted from 0, of n consecutive parts whose sizes differ by one at most. Only that
 * part is read, and positions stay those of the whole. The parts are of the source if it is read by
 * index and only stateless stages have been added, and otherwise of the stream, whose size must
 * then be known. RILL_ERR_ARGUMENT if it is not, or unless k < n. */
RILL_API rill_stream *rill_shard(rill_stream *s, uint64_t k, uint64_t n);

/* A collector with a state that has not been finished. Use it from one thread at a time. After a
 * failed absorb or replace it can only be freed, and other calls give RILL_ERR_ARGUMENT. */
typedef struct rill_partial rill_partial;

/* As rill_collect, but stops before the finish. The collector's contexts are borrowed for as long
 * as the partial lives. RILL_ERR_ARGUMENT, before anything runs, if it cannot be saved. *out is the
 * caller's to finish or free. */
RILL_API rill_status rill_collect_partial(rill_stream *s, rill_collector *c, rill_partial **out);

/* Finishes the result, whose size is `size`, and frees the partial, on success or failure. */
RILL_API rill_status rill_partial_finish(rill_partial *partial, void *out, size_t size);

/* Harmless on null. */
RILL_API void rill_partial_free(rill_partial *partial);

/* The length of the array from rill_partial_counters. */
#define RILL_PARTIAL_COUNTERS 4

/* Counters of the caller's own, such as of missing values, which start at 0, are saved, and add up
 * in a merge. They last as long as the partial. Null for null. */
RILL_API uint64_t *rill_partial_counters(rill_partial *partial);

/* The partial as portable bytes, in an array of u8 to free with rill_array_free. */
RILL_API rill_status rill_partial_encode(const rill_partial *partial, rill_array *bytes);

/* Adds an encoded partial as elements that come after this one's, or takes its place.
 * RILL_ERR_FORMAT if it is damaged, or of another collector or element type. */
RILL_API rill_status rill_partial_absorb(rill_partial *partial, const void *bytes, size_t size);
RILL_API rill_status rill_partial_replace(rill_partial *partial, const void *bytes, size_t size);

/* Writes the encoded partial to a file, which appears whole or not at all. `label` is text that is
 * the same for all parts of one job and tells it from others; null stands for "". It may end in an
 * annex, which starts with a form feed, and which other parts of the job may lack. A last annex
 * that starts with "\fnotes\n" is not compared at all. RILL_ERR_IO if it cannot be written. */
RILL_API rill_status rill_save_part(const rill_partial *partial, const char *path,
                                    const char *label);

/* A part's label, to release with free(). It checks the whole file: RILL_ERR_IO if that cannot be
 * read, and RILL_ERR_FORMAT if it is damaged. */
RILL_API rill_status rill_part_label(const char *path, char **label);

/* Merges the files of all of a job's shards, given in any order, with a collector like the one that
 * made them, which this call owns. A part that is damaged, of another job, there twice or missing
 * is RILL_ERR_FORMAT, and the message names it. *out is the caller's to finish or free. */
RILL_API rill_status rill_merge_parts(const char *const *paths, size_t n, rill_collector *c,
                                      rill_partial **out);

RILL_END_DECLS

#endif
