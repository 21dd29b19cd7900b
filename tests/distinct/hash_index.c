#include "containers/hash_index.h"

#include "tests/support/harness.h"

#include <stdlib.h>
#include <string.h>

enum { BATCH = 100, WIDEST = 40 };

TEST(ids_follow_first_appearance_for_keys_of_any_size) {
    for (size_t size = 1; size <= WIDEST; size++) {
        const rill_type type = {RILL_RECORD, 1, size};
        rill_hash_index index = rill_hash_index_of(type, true);
        uint32_t known[2048] = {0}; /* each value's id, plus 1 */
        uint32_t count = 0;
        uint64_t seed = size;
        size_t wrong = 0;
        for (int round = 0; round < 50; round++) {
            uint8_t keys[BATCH * WIDEST] = {0};
            uint64_t values[BATCH];
            for (size_t i = 0; i < BATCH; i++) {
                values[i] = random_below(&seed, size == 1 ? 256 : 2048);
                keys[i * size] = (uint8_t)(values[i] >> 8);
                keys[i * size + size - 1] = (uint8_t)values[i];
            }
            uint64_t hashes[BATCH];
            uint8_t fresh[BATCH];
            uint32_t ids[BATCH];
            rill_hash_keys(type, keys, BATCH, hashes);
            CHECK_OK(rill_hash_index_add(&index, &(rill_hashed_keys){hashes, BATCH, keys, NULL},
                                         fresh, ids));
            for (size_t i = 0; i < BATCH; i++) {
                wrong += fresh[i] != !known[values[i]];
                if (!known[values[i]]) known[values[i]] = ++count;
                wrong += ids[i] + 1 != known[values[i]];
            }
        }
        CHECK_INT(wrong, 0);
        CHECK_INT(index.count, count);
        rill_hash_index_free(&index);
    }
}

TEST(colliding_hashes_and_a_zero_hash_stay_apart) {
    enum { N = 60 };
    uint64_t hashes[2][N];
    uint64_t keys[N][2] = {{0}};
    for (uint64_t i = 0; i < N; i++) {
        hashes[0][i] = i % 30 == 7 ? 0 : UINT64_MAX - i % 30;
        hashes[1][i] = UINT64_MAX;
        keys[i][1] = i % 30;
    }
    for (size_t wide = 0; wide < 2; wide++) {
        rill_hash_index index = rill_hash_index_of((rill_type){RILL_RECORD, 8, 8U << wide}, true);
        uint8_t fresh[N];
        uint32_t ids[N];
        CHECK_OK(rill_hash_index_add(&index, &(rill_hashed_keys){hashes[wide], N, keys, NULL},
                                     fresh, ids));
        for (size_t i = 0; i < N; i++) CHECK(ids[i] == i % 30 && fresh[i] == (i < 30));
        rill_hash_index_free(&index);
    }
}

/* Half of the hashes crowd the first and the last bucket, and so overflow and come round. */
TEST(growth_keeps_the_ids_of_hashes_far_from_home) {
    enum { N = 1000 };
    uint64_t hashes[N], seed = 5;
    uint8_t fresh[N];
    uint32_t ids[N];
    for (uint64_t i = 0; i < N; i++)
        hashes[i] = i % 2 ? random_below(&seed, UINT64_MAX) : i % 4 ? i : ~i;
    rill_hash_index index = rill_hash_index_of(RILL_TYPE(uint64_t), true);
    for (int pass = 0; pass < 2; pass++) {
        size_t wrong = 0;
        CHECK_OK(
            rill_hash_index_add(&index, &(rill_hashed_keys){hashes, N, NULL, NULL}, fresh, ids));
        for (size_t i = 0; i < N; i++) wrong += ids[i] != i || fresh[i] != !pass;
        CHECK_INT(wrong, 0);
    }
    rill_hash_index_free(&index);
}

TEST(strided_keys_spread_over_buckets_and_partitions) {
    for (int shift = 0; shift <= 50; shift++) {
        uint32_t high[256] = {0};
        uint32_t low[256] = {0};
        uint32_t fullest = 0;
        for (uint64_t i = 0; i < 256 * 64; i++) {
            uint64_t hash;
            rill_hash_keys(RILL_TYPE(uint64_t), &(uint64_t){i << shift}, 1, &hash);
            if (++high[hash >> 56] > fullest) fullest++;
            if (++low[hash & 255] > fullest) fullest++;
        }
        CHECK_THAT(fullest < 3 * 64, "%u keys together at a stride of 2^%d", fullest, shift);
    }
}

TEST(a_key_past_the_last_id_is_refused) {
    rill_hash_index index = rill_hash_index_of(RILL_TYPE(uint64_t), true);
    const uint64_t hashes[] = {1, 2};
    uint8_t fresh[2];
    uint32_t ids[2];
    index.count = RILL_HASH_MAX_IDS - 1;
    CHECK_FAILS(rill_hash_index_add(&index, &(rill_hashed_keys){hashes, 2, NULL, NULL}, fresh, ids),
                RILL_ERR_LIMIT, "different keys");
    CHECK_INT(ids[0], RILL_HASH_MAX_IDS - 1);
    rill_hash_index_free(&index);
}
