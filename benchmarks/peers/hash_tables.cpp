/* Tuned hash tables, for distinct and grouping. They have every advantage: each is told how many
 * keys there can be and never grows, reuses its huge pages, and gives its keys in any order.
 *
 * A table is open-addressed by buckets of one cache line, which are compared as vectors, and is
 * at most half full. It is cut into parts that fit a core's cache. A probe wraps within its part,
 * so that parts can be filled and merged by different threads. */
#include "benchmarks/distinct.h"
#include "benchmarks/group.h"

#include <algorithm>
#include <cstdlib>
#include <omp.h>
#include <sys/mman.h>
#include <utility>
#include <vector>

#ifdef __AVX2__
#include <immintrin.h>
#endif

namespace {

constexpr int64_t VACANT = INT64_MIN; /* no case has this key */
constexpr size_t PART_BUCKETS = 4096, AHEAD = 32, HUGE_PAGE = 1 << 21;

/* A bit for each of four keys that equals `key`. */
unsigned matches(const int64_t *keys, int64_t key) {
#ifdef __AVX2__
    const __m256i four = _mm256_load_si256(reinterpret_cast<const __m256i *>(keys));
    return static_cast<unsigned>(
        _mm256_movemask_pd(_mm256_castsi256_pd(_mm256_cmpeq_epi64(four, _mm256_set1_epi64x(key)))));
#else
    unsigned bits = 0;
    for (unsigned i = 0; i < 4; i++) bits |= static_cast<unsigned>(keys[i] == key) << i;
    return bits;
#endif
}

/* The kinds of bucket. `put` takes the first row of a key, and `add` each later one. */
struct alignas(64) set_bucket {
    using row = int64_t;
    int64_t keys[8];
    static int64_t key_of(row r) {
        return r;
    }
    unsigned find(int64_t key) const {
        return matches(keys, key) | matches(keys + 4, key) << 4;
    }
    row get(int i) const {
        return keys[i];
    }
    void put(int i, row r) {
        keys[i] = r;
    }
    void add(int, row) {}
};

struct alignas(64) sum_bucket {
    using row = keyed_row;
    int64_t keys[4];
    double sums[4];
    static int64_t key_of(row r) {
        return r.key;
    }
    unsigned find(int64_t key) const {
        return matches(keys, key);
    }
    row get(int i) const {
        return {keys[i], sums[i]};
    }
    void put(int i, row r) {
        keys[i] = r.key, sums[i] = r.value;
    }
    void add(int i, row r) {
        sums[i] += r.value;
    }
};

struct alignas(64) first_bucket {
    struct row {
        int64_t key, first;
    };
    int64_t keys[4], firsts[4];
    static int64_t key_of(row r) {
        return r.key;
    }
    unsigned find(int64_t key) const {
        return matches(keys, key);
    }
    row get(int i) const {
        return {keys[i], firsts[i]};
    }
    void put(int i, row r) {
        keys[i] = r.key, firsts[i] = r.first;
    }
    void add(int, row) {}
};

template <class Bucket> struct tables {
    using row = typename Bucket::row;
    static constexpr int WIDTH = sizeof(Bucket::keys) / sizeof(int64_t);

    size_t n, threads = static_cast<size_t>(omp_get_max_threads()), buckets = PART_BUCKETS, parts;
    int shift;
    Bucket *first; /* a table for each thread, and then room for a copy of the rows */

    tables(size_t rows, size_t most_keys, void **room) : n(rows) {
        while (buckets * WIDTH < 2 * most_keys) buckets *= 2;
        parts = buckets / PART_BUCKETS;
        shift = 64 - __builtin_ctzl(buckets);
        const size_t bytes = threads * buckets * sizeof(Bucket) + n * sizeof(row);
        if (!*room) {
            if (posix_memalign(room, HUGE_PAGE, bytes) != 0) bench_die("no room for hash tables");
            (void)madvise(*room, bytes, MADV_HUGEPAGE);
        }
        first = static_cast<Bucket *>(*room);
    }

    Bucket *table(size_t thread) const {
        return first + thread * buckets;
    }
    size_t start(size_t thread) const {
        return n * thread / threads;
    }

    size_t home(row r) const {
        const auto key = static_cast<uint64_t>(Bucket::key_of(r));
        return (key ^ key >> 32) * 0xbf58476d1ce4e5b9U >> shift;
    }

    static void clear(Bucket *from, size_t count) {
        for (Bucket *b = from; b < from + count; b++) std::fill_n(b->keys, WIDTH, VACANT);
    }

    /* `at` may lie beyond the part. Only a set may be SHARED, since a sum's `add` is not atomic. */
    template <bool SHARED = false> static void insert(Bucket *part, size_t at, row r) {
        const int64_t key = Bucket::key_of(r);
        for (;;) {
            Bucket &b = part[at % PART_BUCKETS];
            if (const unsigned found = b.find(key); __builtin_expect(found != 0, 1))
                return b.add(__builtin_ctz(found), r);
            const unsigned vacant = b.find(VACANT);
            if (SHARED) { /* A bucket fills in order, so a rival's copy lies before the vacancy. */
                __atomic_thread_fence(__ATOMIC_ACQUIRE);
                if (b.find(key)) return;
            }
            if (!vacant)
                at++;
            else if (!SHARED)
                return b.put(__builtin_ctz(vacant), r);
            else if (__sync_bool_compare_and_swap(&b.keys[__builtin_ctz(vacant)], VACANT, key))
                return;
        }
    }

    /* Inserts a thread's share of the rows. One part stays in the cache, and needs no prefetch. */
    template <bool SHARED, class Read> void fill(Bucket *into, size_t thread, Read read) const {
        const tables t = *this; /* which no store to a key can alias */
        const size_t end = start(thread + 1);
        size_t i = start(thread);
        const auto put = [&](row r) {
            const size_t at = t.home(r);
            insert<SHARED>(into + at / PART_BUCKETS * PART_BUCKETS, at, r);
        };
        for (; t.parts > 1 && i + AHEAD < end; i++) {
            __builtin_prefetch(into + t.home(read(i + AHEAD)));
            put(read(i));
        }
        for (; i < end; i++) put(read(i));
    }

    template <class Visit> static void each(const Bucket *part, Visit visit) {
        for (const Bucket *b = part; b < part + PART_BUCKETS; b++)
            for (unsigned held = b->find(VACANT) ^ ((1U << WIDTH) - 1); held; held &= held - 1)
                visit(b->get(__builtin_ctz(held)));
    }

    /* Appends a part's rows to the `*count` that are in `out`. */
    static void emit(const Bucket *part, row *out, size_t *count) {
        size_t held = PART_BUCKETS * WIDTH;
        for (size_t b = 0; b < PART_BUCKETS; b++)
            held -= static_cast<size_t>(__builtin_popcount(part[b].find(VACANT)));
        out += __atomic_fetch_add(count, held, __ATOMIC_RELAXED);
        each(part, [&](row r) { *out++ = r; });
    }

    /* Each thread fills a table, and the tables are merged in order, part by part. */
    template <class Read> size_t one_a_thread(Read read, row *out) const {
        size_t count = 0;
#pragma omp parallel
        {
#pragma omp for schedule(static)
            for (size_t t = 0; t < threads; t++) {
                clear(table(t), buckets);
                fill<false>(table(t), t, read);
            }
#pragma omp for schedule(static)
            for (size_t p = 0; p < parts; p++) {
                Bucket *part = first + p * PART_BUCKETS;
                for (size_t t = 1; t < threads; t++)
                    each(part + t * buckets, [&](row r) { insert(part, home(r), r); });
                emit(part, out, &count);
            }
        }
        return count;
    }

    /* All threads fill one table, by compare-and-swap. */
    template <class Read> size_t shared(Read read, row *out) const {
        size_t count = 0;
#pragma omp parallel
        {
#pragma omp for schedule(static)
            for (size_t p = 0; p < parts; p++) clear(first + p * PART_BUCKETS, PART_BUCKETS);
#pragma omp for schedule(static)
            for (size_t t = 0; t < threads; t++) fill<true>(first, t, read);
#pragma omp for schedule(static)
            for (size_t p = 0; p < parts; p++) emit(first + p * PART_BUCKETS, out, &count);
        }
        return count;
    }

    /* Copies a thread's share of the rows in order of part, and says where each part's rows end. */
    std::vector<size_t> scatter(const row *rows, size_t thread, row *copy) const {
        const tables t = *this;
        const size_t begin = start(thread), end = start(thread + 1);
        std::vector<size_t> next(parts);
        for (size_t i = begin; i < end; i++) next[t.home(rows[i]) / PART_BUCKETS]++;
        size_t sum = begin;
        for (size_t &at : next) sum += std::exchange(at, sum);
        for (size_t i = begin; i < end; i++) {
            row *to = copy + next[t.home(rows[i]) / PART_BUCKETS]++;
            __builtin_prefetch(reinterpret_cast<char *>(to) + 128, 1);
            *to = rows[i];
        }
        return next;
    }

    /* The rows are partitioned first, so that each part is filled in the cache. */
    size_t partitioned(const row *rows, row *out) const {
        row *copy = reinterpret_cast<row *>(table(threads));
        std::vector<std::vector<size_t>> ends(threads);
        size_t count = 0;
#pragma omp parallel
        {
            const tables own = *this;
            Bucket *part = table(static_cast<size_t>(omp_get_thread_num()));
#pragma omp for schedule(static)
            for (size_t t = 0; t < threads; t++) ends[t] = scatter(rows, t, copy);
#pragma omp for schedule(dynamic)
            for (size_t p = 0; p < parts; p++) {
                clear(part, PART_BUCKETS);
                for (size_t t = 0; t < threads; t++)
                    for (size_t i = p ? ends[t][p - 1] : start(t), end = ends[t][p]; i < end; i++)
                        insert(part, own.home(copy[i]), copy[i]);
                emit(part, out, &count);
            }
        }
        return count;
    }
};

template <class Row> auto reader(const Row *rows) {
    return [rows](size_t i) { return rows[i]; };
}

tables<set_bucket> sets(repeats *r) {
    return {r->n, DISTINCT_VALUES, &r->room};
}

tables<sum_bucket> sums(keyed_rows *k) {
    return {k->n, k->most_keys, &k->room};
}

} // namespace

double distinct_by_thread(void *data) {
    auto *r = static_cast<repeats *>(data);
    r->hashed = sets(r).one_a_thread(reader(r->x), r->copy);
    return 0;
}

double distinct_shared(void *data) {
    auto *r = static_cast<repeats *>(data);
    r->hashed = sets(r).shared(reader(r->x), r->copy);
    return 0;
}

double distinct_partitioned(void *data) {
    auto *r = static_cast<repeats *>(data);
    r->hashed = sets(r).partitioned(r->x, r->copy);
    return 0;
}

double distinct_digits_by_thread(void *data) {
    auto *r = static_cast<repeats *>(data);
    const auto read = [x = r->x](size_t i) {
        const int64_t half = x[i] / 2;
        return first_bucket::row{static_cast<int64_t>(static_cast<uint64_t>(half) % DIGITS), half};
    };
    first_bucket::row firsts[DIGITS];
    r->hashed = tables<first_bucket>(r->n, DIGITS, &r->room).one_a_thread(read, firsts);
    for (size_t i = 0; i < r->hashed; i++) r->copy[i] = firsts[i].first;
    return 0;
}

double group_by_thread(void *data) {
    auto *k = static_cast<keyed_rows *>(data);
    k->hashed = sums(k).one_a_thread(reader(k->rows), k->copy);
    return 0;
}

double group_partitioned(void *data) {
    auto *k = static_cast<keyed_rows *>(data);
    k->hashed = sums(k).partitioned(k->rows, k->copy);
    return 0;
}
