#include "io/signature.h"

#include "base/arith.h"
#include "io/npy.h"

#include <string.h>
#include <strings.h>

static const struct signature {
    const char *magic;
    /* Raw numbers can start with a short magic by chance, so there the name has to agree. */
    const char *suffix;
    const char *cause;
} signatures[] = {
    {"\x89HDF\r\n\x1a\n", "",
     "is an HDF5 or netCDF-4 file, which is read without a dtype, apart from other kinds, "
     "by a rill built --with-hdf5"},
    {"CDF\x01", ".nc", "is a classic netCDF file; convert it with: nccopy -k nc4 FILE NEW.nc"},
    {"CDF\x02", ".nc", "is a classic netCDF file; convert it with: nccopy -k nc4 FILE NEW.nc"},
    {"CDF\x05", ".nc", "is a classic netCDF file; convert it with: nccopy -k nc4 FILE NEW.nc"},
    {"PK\x03\x04", ".npz", "is a .npz or zip archive; unzip it and name the .npy files inside"},
    {"PK\x05\x06", ".npz", "is an empty .npz or zip archive"},
    {"\x1f\x8b\x08", ".gz", "is compressed with gzip; decompress it first"},
    {"\x28\xb5\x2f\xfd", ".zst", "is compressed with zstd; decompress it first"},
    {"\xfd\x37zXZ", ".xz", "is compressed with xz; decompress it first"},
    {"BZh9", ".bz2", "is compressed with bzip2; decompress it first"},
    {"\x80\x02", ".pkl", "looks like a Python pickle; save the array with numpy.save"},
    {"\x80\x03", ".pkl", "looks like a Python pickle; save the array with numpy.save"},
    {"\x80\x04", ".pkl", "looks like a Python pickle; save the array with numpy.save"},
    {"\x80\x05", ".pkl", "looks like a Python pickle; save the array with numpy.save"},
    {"version https://git-lfs", "", "is a Git LFS pointer; fetch the data with git lfs pull"},
};

static const struct signature *identify(const uint8_t *bytes, size_t n) {
    for (size_t i = 0; i < RILL_LENGTH(signatures); i++) {
        const size_t length = strlen(signatures[i].magic);
        if (n >= length && memcmp(bytes, signatures[i].magic, length) == 0) return &signatures[i];
    }
    /* MATLAB and others put a block of their own before an HDF5 file. */
    const struct signature *const hdf5 = &signatures[0];
    const size_t length = strlen(hdf5->magic);
    for (size_t at = 512; at + length <= n; at *= 2)
        if (memcmp(bytes + at, hdf5->magic, length) == 0) return hdf5;
    return NULL;
}

/* Mostly ASCII, without control characters. */
static bool looks_like_text(const uint8_t *bytes, size_t n) {
    size_t ascii = 0;
    for (size_t i = 0; i < n; i++) {
        if (bytes[i] < ' ' && (bytes[i] < '\t' || bytes[i] > '\r')) return false;
        ascii += bytes[i] < 0x80;
    }
    return ascii > n / 2;
}

static bool ends_with(const char *path, const char *suffix) {
    const size_t length = strlen(path);
    return length >= strlen(suffix) && strcasecmp(path + length - strlen(suffix), suffix) == 0;
}

static rill_status refuse_text(void) {
    return rill_fail(RILL_ERR_FORMAT, "looks like a text file; rill reads .npy and raw binary "
                                      "files, so convert it with numpy.loadtxt and numpy.save");
}

rill_status rill_refuse_as_npy(const uint8_t *bytes, size_t n) {
    if (n == 0) return rill_fail(RILL_ERR_FORMAT, "is empty");
    const struct signature *known = identify(bytes, n);
    if (known) return rill_fail(RILL_ERR_FORMAT, "%s", known->cause);
    if (looks_like_text(bytes, n)) return refuse_text();
    return rill_fail(RILL_ERR_FORMAT, "is not a .npy file; if it is a raw array, give its dtype");
}

rill_status rill_check_as_raw(const uint8_t *bytes, size_t n, const char *path,
                              uint64_t value_size) {
    if (rill_is_npy(bytes, n))
        return rill_fail(RILL_ERR_FORMAT,
                         "is a .npy file, which states its own type; leave out the dtype");
    const struct signature *known = identify(bytes, n);
    if (known && ends_with(path, known->suffix))
        return rill_fail(RILL_ERR_FORMAT, "%s", known->cause);
    const bool named_as_text =
        ends_with(path, ".txt") || ends_with(path, ".csv") || ends_with(path, ".tsv");
    if (named_as_text && value_size > 1 && looks_like_text(bytes, n)) return refuse_text();
    return RILL_OK;
}
