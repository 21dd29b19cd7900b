#include "io/signature.h"

#include "base/arith.h"
#include "io/descriptor.h"
#include "io/npy.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#define CLASSIC \
    "is a classic netCDF file, which is read without a dtype, by a rill built --with-netcdf"
#define GRIB "is a GRIB file; convert it with: cdo -f nc copy FILE NEW.nc"

static const struct signature {
    const char *magic;
    /* Raw numbers can start with a short magic by chance, so there the name has to agree. */
    const char *suffix;
    const char *cause;
} signatures[] = {
    {"\x89HDF\r\n\x1a\n", "",
     "is an HDF5 or netCDF-4 file, which is read without a dtype, by a rill built --with-hdf5"},
    {"CDF\x01", ".nc", CLASSIC},
    {"CDF\x02", ".nc", CLASSIC},
    {"CDF\x05", ".nc", CLASSIC},
    {"\x0e\x03\x13\x01", ".hdf", "is an HDF4 file; convert it with h4toh5"},
    {"SIMPLE  =", "", "is a FITS file; read it with astropy.io.fits, and save it with numpy.save"},
    {"GRIB", ".grib", GRIB},
    {"GRIB", ".grib2", GRIB},
    {"GRIB", ".grb", GRIB},
    {"GRIB", ".grb2", GRIB},
    {"MATLAB 5.0", "", "is a MATLAB file of before version 7.3; save it again with -v7.3"},
    {"PAR1", ".parquet", "is a Parquet file; save the column with numpy.save"},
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

static bool ends_with(const char *path, const char *suffix) {
    const size_t length = strlen(path);
    return length >= strlen(suffix) && strcasecmp(path + length - strlen(suffix), suffix) == 0;
}

static bool holds(const rill_probe *file, size_t at, const char *magic) {
    return at + strlen(magic) <= file->length && !memcmp(file->start + at, magic, strlen(magic));
}

/* What is wrong with the file, or null. */
static const char *identify(const rill_probe *file, bool by_name_too) {
    if (rill_is_npy(file->start, file->length))
        return by_name_too ? "is a .npy file, which states its own type; leave out the dtype"
                           : "is a .npy file";
    for (const struct signature *s = signatures; s < signatures + RILL_LENGTH(signatures); s++)
        if (holds(file, 0, s->magic) && (!by_name_too || ends_with(file->path, s->suffix)))
            return s->cause;
    /* MATLAB and others put a block of their own before an HDF5 file. */
    for (size_t at = 512; at < file->length; at *= 2)
        if (holds(file, at, signatures[0].magic)) return signatures[0].cause;
    return NULL;
}

/* A record has its length before and after it, in either byte order. */
static bool starts_with_a_fortran_record(const rill_probe *file) {
    uint32_t marker = 0;
    memcpy(&marker, file->start, rill_least(sizeof marker, file->length));
    const uint64_t lengths[] = {marker, __builtin_bswap32(marker)};
    for (size_t i = 0; marker && i < RILL_LENGTH(lengths); i++) {
        uint32_t after = 0;
        if (lengths[i] + 2 * sizeof marker <= file->stamp.size &&
            !rill_file_read(file->fd, &after, sizeof after, sizeof marker + lengths[i]) &&
            after == marker)
            return true;
    }
    return false;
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

static rill_status refuse_text(void) {
    return rill_fail(RILL_ERR_FORMAT, "looks like a text file; rill reads binary files, so "
                                      "convert it with numpy.loadtxt and numpy.save");
}

rill_status rill_refuse_unknown(const rill_probe *file, const rill_format *const *formats) {
    if (file->length == 0) return rill_fail(RILL_ERR_FORMAT, "is empty");
    const char *const cause = identify(file, false);
    if (cause) return rill_fail(RILL_ERR_FORMAT, "%s", cause);
    if (looks_like_text(file->start, file->length)) return refuse_text();
    if (starts_with_a_fortran_record(file))
        return rill_fail(RILL_ERR_FORMAT,
                         "looks like Fortran's unformatted records, whose lengths lie among the "
                         "values; write it with access='stream', or convert it with "
                         "scipy.io.FortranFile");
    char names[128] = "";
    for (const rill_format *const *f = formats; *f; f++)
        (void)snprintf(names + strlen(names), sizeof names - strlen(names), "%s%s%s",
                       f == formats ? ""
                       : f[1]       ? ", "
                                    : " or ",
                       *f == rill_npy_format() ? "." : "", (*f)->name);
    return rill_fail(RILL_ERR_FORMAT, "is not a %s file; if it is a raw array, give its dtype",
                     names);
}

rill_status rill_check_as_raw(const rill_probe *file, uint64_t value_size) {
    const char *const cause = identify(file, true);
    if (cause) return rill_fail(RILL_ERR_FORMAT, "%s", cause);
    const char *const path = file->path;
    const bool named_as_text =
        ends_with(path, ".txt") || ends_with(path, ".csv") || ends_with(path, ".tsv");
    if (named_as_text && value_size > 1 && looks_like_text(file->start, file->length))
        return refuse_text();
    return RILL_OK;
}
