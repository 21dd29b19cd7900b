/* Spliterators and iterators: a source of the caller's own, and streams that the caller pulls. */
#ifndef RILL_SPLITERATOR_H
#define RILL_SPLITERATOR_H

#include <rill/generate.h>
#include <rill/numa.h>

RILL_BEGIN_DECLS

/* A spliterator's characteristics. */
enum {
    RILL_SPLIT_ORDERED = 1 << 0,  /* the order of the elements matters */
    RILL_SPLIT_SIZED = 1 << 1,    /* estimate_size is exact */
    RILL_SPLIT_SUBSIZED = 1 << 2, /* so it is for every piece that is split off */
    RILL_SPLIT_SORTED = 1 << 3,   /* numbers, in natural order */
    RILL_SPLIT_DISTINCT = 1 << 4  /* no two elements are equal */
};

/* The estimate of a piece that cannot tell its size. */
#define RILL_UNKNOWN_SIZE UINT64_MAX

/* A spliterator of the caller's own. Each function gets one piece: the first, or one that try_split
 * made. A piece is used by one thread at a time, and different pieces by several at once. */
typedef struct rill_spliterator_def {
    size_t struct_size;       /* sizeof(rill_spliterator_def) */
    rill_type type;           /* of the elements */
    uint32_t characteristics; /* RILL_SPLIT_ flags */
    /* Gives the piece's next elements. */
    rill_pull_fn *try_advance;
    /* Optional. Moves the first part of the piece's elements to a new piece, *prefix, or leaves
     * that null if it cannot. After a failure *prefix is ignored. */
    rill_status (*try_split)(void *piece, void **prefix);
    /* Optional unless sized. How many elements are left, or RILL_UNKNOWN_SIZE. */
    uint64_t (*estimate_size)(const void *piece);
    /* Optional. Where the piece's data lives, or RILL_NO_DOMAIN. */
    int32_t (*domain)(const void *piece);
    /* Optional. Called once for every piece, on failure too. */
    void (*destroy)(void *piece);
} rill_spliterator_def;

/* A new sequential stream that copies `def` and owns `piece`. Only if `def` is null or has a wrong
 * struct_size does the piece stay the caller's. A parallel stream splits it into several pieces a
 * thread, unless the result could depend on where the cuts fall (as rill_reduce's does): then it is
 * read in order, and its elements are shared out. A sized one that gives another number of elements
 * is RILL_ERR_CALLBACK. */
RILL_API rill_stream rill_of_spliterator(const rill_spliterator_def *def, void *piece);

/* An iterator runs its stream as far as it is pulled, in order, in batches that start at one
 * element and double. A parallel stream may work ahead during a pull, and never between two. Use it
 * from one thread at a time. What the stream borrowed stays borrowed until the iterator is freed.
 * Once the stream has failed, every pull returns that failure. */
typedef struct rill_iterator rill_iterator;

/* Consumes the stream, and runs it at once up to its last sort. On failure *out is null. */
RILL_API rill_status rill_to_iterator(rill_stream *s, rill_iterator **out);

/* Copies the next element to *out, whose size is `size`, and sets *found; at the end that is false
 * and the status is RILL_OK. A wrong size is RILL_ERR_TYPE, and takes no element. */
RILL_API rill_status rill_iterator_next(rill_iterator *it, void *out, size_t size, bool *found);

/* Lends the next elements until the next call on the iterator. A count of 0 is the end. The batch
 * has no positions. */
RILL_API rill_status rill_iterator_next_batch(rill_iterator *it, rill_batch *out);

/* Frees the iterator, at its end or before, and runs the stream's close handlers. Harmless on null.
 */
RILL_API void rill_iterator_free(rill_iterator *it);

/* A stream's spliterator is an iterator that can be split. Each piece is for one thread at a time,
 * and different pieces may be used, and so run the stream's kernels, on several at once. */
typedef struct rill_spliterator rill_spliterator;

/* Consumes the stream, and runs it at once up to its last sort. On failure *out is null. */
RILL_API rill_status rill_to_spliterator(rill_stream *s, rill_spliterator **out);

/* Moves the first part of the remaining elements to a new piece, which the caller must free, or
 * sets *prefix to null if there is nothing to split off. A stream that can be read at any index is
 * cut between domains, and else in half. From any other, a batch that grows with each split is read
 * and kept. */
RILL_API rill_status rill_spliterator_try_split(rill_spliterator *sp, rill_spliterator **prefix);

/* As rill_iterator_next_batch. */
RILL_API rill_status rill_spliterator_try_advance(rill_spliterator *sp, rill_batch *out);

/* Hands the remaining elements to f, in order. The piece must still be freed. */
RILL_API rill_status rill_spliterator_for_each_remaining(rill_spliterator *sp,
                                                         const rill_consumer *f, const void *ctx);

/* How many elements are left: exactly if the piece is sized, and otherwise a guess or
 * RILL_UNKNOWN_SIZE. 0 for null. */
RILL_API uint64_t rill_spliterator_estimate_size(const rill_spliterator *sp);

/* The RILL_SPLIT_ flags that hold for the piece. 0 for null. */
RILL_API uint32_t rill_spliterator_characteristics(const rill_spliterator *sp);

/* The domain where all of the piece's data lives, or RILL_NO_DOMAIN. */
RILL_API int32_t rill_spliterator_domain(const rill_spliterator *sp);

/* Consumes the piece, and returns a new sequential stream of its remaining elements. */
RILL_API rill_stream rill_spliterator_stream(rill_spliterator *sp);

/* Freeing the last piece runs the stream's close handlers. Harmless on null. */
RILL_API void rill_spliterator_free(rill_spliterator *sp);

RILL_END_DECLS

#endif
