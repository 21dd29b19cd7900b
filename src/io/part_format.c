#include "io/part_format.h"

#include "base/type.h"

#include <endian.h>
#include <inttypes.h>
#include <string.h>

enum { FORMAT_VERSION = 1, CHECKSUM_BYTES = 4 };

/* As in PNG, the first and last bytes show a transfer that changed line ends or high bits. */
static const uint8_t magic[8] = {0x89, 'R', 'I', 'L', 'L', 'P', '\r', '\n'};

/* CRC-32 as in zlib and gzip, whose polynomials have x^0 as their highest bit. */
static uint32_t times_x(uint32_t p) {
    return p >> 1 ^ (p & 1 ? 0xedb88320U : 0);
}

static uint32_t times(uint32_t p, uint32_t q) {
    uint32_t product = 0;
    for (; p; p <<= 1, q = times_x(q))
        if (p >> 31) product ^= q;
    return product;
}

uint32_t rill_part_checksum(uint32_t so_far, const uint8_t *bytes, size_t n) {
    uint32_t table[256];
    for (uint32_t i = 0; i < 256; i++) {
        table[i] = i;
        for (int bit = 0; bit < 8; bit++) table[i] = times_x(table[i]);
    }
    uint32_t crc = ~so_far;
    for (size_t i = 0; i < n; i++) crc = crc >> 8 ^ table[(crc ^ bytes[i]) & 0xff];
    return ~crc;
}

/* The checksum is linear, so the length adds its own, times x^8 for each byte after it. */
rill_part_seal rill_part_seal_of(uint32_t checksum, uint64_t size) {
    rill_part_seal seal = {.length = htole64(size + CHECKSUM_BYTES)};
    uint32_t change =
        ~rill_part_checksum(UINT32_MAX, (const uint8_t *)&seal.length, sizeof seal.length);
    uint32_t power = 1U << (31 - 8);
    for (uint64_t n = size - RILL_PART_PREFIX; n; n /= 2, power = times(power, power))
        if (n % 2) change = times(change, power);
    seal.checksum = htole32(checksum ^ change);
    return seal;
}

void rill_part_begin(rill_encoder *e, const rill_part_head *head) {
    const uint64_t words[] = {FORMAT_VERSION,    0,
                              head->shard.index, head->shard.count,
                              head->shard.whole, head->type.kind,
                              head->type.size,   head->type.align};
    rill_put_elements(e, magic, sizeof magic, RILL_TYPE(uint8_t));
    rill_put_elements(e, words, RILL_LENGTH(words), RILL_TYPE(uint64_t));
    rill_put_elements(e, head->counters, RILL_PARTIAL_COUNTERS, RILL_TYPE(uint64_t));
    rill_put_u64(e, head->label_length);
    rill_put_elements(e, head->label, head->label_length, RILL_TYPE(char));
}

void rill_part_end(rill_encoder *e) {
    if (e->status) return;
    const uint64_t length = htole64(e->size + CHECKSUM_BYTES);
    memcpy(e->bytes + RILL_PART_LENGTH_AT, &length, sizeof length);
    const uint32_t crc = rill_part_checksum(0, e->bytes, e->size);
    rill_put_elements(e, &crc, 1, RILL_TYPE(uint32_t));
}

rill_status rill_part_check_prefix(const uint8_t *bytes, size_t available, uint64_t size) {
    if (available < sizeof magic || memcmp(bytes, magic, sizeof magic) != 0)
        return rill_fail(RILL_ERR_FORMAT,
                         size ? "is not a saved part" : "is empty, not a saved part");
    if (size < RILL_PART_PREFIX + CHECKSUM_BYTES || available < RILL_PART_PREFIX)
        return rill_fail(RILL_ERR_FORMAT, "is damaged: it ends inside its header");
    rill_decoder d = {.next = bytes + sizeof magic, .left = available - sizeof magic};
    const uint64_t version = rill_get_u64(&d);
    const uint64_t length = rill_get_u64(&d);
    if (version != FORMAT_VERSION)
        return rill_fail(RILL_ERR_FORMAT,
                         "has format version %" PRIu64 ", and this rill reads version %d", version,
                         FORMAT_VERSION);
    if (length != size)
        return rill_fail(RILL_ERR_FORMAT, "is damaged: it has %" PRIu64 " bytes, not %" PRIu64,
                         size, length);
    return RILL_OK;
}

rill_status rill_part_open(const uint8_t *bytes, size_t size, rill_part_head *head,
                           rill_decoder *state) {
    const rill_status status = rill_part_check_prefix(bytes, size, size);
    if (status) return status;
    uint32_t crc;
    memcpy(&crc, bytes + size - CHECKSUM_BYTES, sizeof crc);
    if (le32toh(crc) != rill_part_checksum(0, bytes, size - CHECKSUM_BYTES))
        return rill_fail(RILL_ERR_FORMAT, "is damaged: its checksum does not match");

    *state = (rill_decoder){.next = bytes, .left = size - CHECKSUM_BYTES};
    return rill_part_get_head(state, head);
}

rill_status rill_part_get_head(rill_decoder *state, rill_part_head *head) {
    uint64_t w[6];
    (void)rill_get_bytes(state, RILL_PART_PREFIX);
    rill_get_elements(state, w, RILL_LENGTH(w), RILL_TYPE(uint64_t));
    rill_get_elements(state, head->counters, RILL_PARTIAL_COUNTERS, RILL_TYPE(uint64_t));
    head->label = rill_get_text(state, &head->label_length);
    if (!rill_decoder_require(state, w[0] < w[1] && w[3] <= RILL_F64 && w[5] <= UINT32_MAX,
                              "is damaged: its header makes no sense"))
        return state->status;
    head->shard = (rill_shard_info){w[0], w[1], w[2]};
    head->type = (rill_type){(rill_kind)w[3], (uint32_t)w[5], w[4]};
    (void)rill_decoder_require(state, !rill_type_check(head->type),
                               "is damaged: its element type makes no sense");
    return state->status;
}
