#include "io/part_format.h"

#include "base/type.h"

#include <endian.h>
#include <inttypes.h>
#include <string.h>

enum { FORMAT_VERSION = 1, CHECKSUM_BYTES = 4 };

/* As in PNG, the first and last bytes show a transfer that changed line ends or high bits. */
static const uint8_t magic[8] = {0x89, 'R', 'I', 'L', 'L', 'P', '\r', '\n'};

/* CRC-32 as in zlib and gzip. */
static uint32_t checksum(const uint8_t *bytes, size_t n) {
    uint32_t table[256];
    for (uint32_t i = 0; i < 256; i++) {
        table[i] = i;
        for (int bit = 0; bit < 8; bit++)
            table[i] = table[i] >> 1 ^ (table[i] & 1 ? 0xedb88320U : 0);
    }
    uint32_t crc = UINT32_MAX;
    for (size_t i = 0; i < n; i++) crc = crc >> 8 ^ table[(crc ^ bytes[i]) & 0xff];
    return ~crc;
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
    memcpy(e->bytes + RILL_PART_PREFIX - sizeof length, &length, sizeof length);
    const uint32_t crc = checksum(e->bytes, e->size);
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
    if (le32toh(crc) != checksum(bytes, size - CHECKSUM_BYTES))
        return rill_fail(RILL_ERR_FORMAT, "is damaged: its checksum does not match");

    uint64_t w[6];
    *state = (rill_decoder){.next = bytes + RILL_PART_PREFIX,
                            .left = size - RILL_PART_PREFIX - CHECKSUM_BYTES};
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
