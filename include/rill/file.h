/* Files as sources: NumPy's .npy format, versions 1 to 3, and raw arrays without a header.
 *
 * Each call checks its files and returns a new sequential stream, which carries any failure to its
 * terminal, with a message that names the file. Paths and options are not kept. The data is read
 * when the terminal runs, a piece at a time, and each worker holds at most one file open.
 *
 * Elements come in NumPy's logical (C) order and in this machine's byte order, however they are
 * stored. bool streams as u8, 0 or 1, and float16 as f32.
 *
 *   RILL_ERR_ARGUMENT  a null path, an unknown dtype, both a dtype and a field, or a slice that is
 *                      malformed or does not fit a file
 *   RILL_ERR_IO        a file cannot be read, is not a regular file, or changes under the stream
 *   RILL_ERR_FORMAT    it is damaged, of the wrong size, or holds something else than real numbers
 *   RILL_ERR_TYPE      the field is missing or not named, or the files have no type in common
 *   RILL_ERR_LIMIT     it is past a limit below, or the files hold 2^63 elements or more */
#ifndef RILL_FILE_H
#define RILL_FILE_H

#include <rill/stream.h>

RILL_BEGIN_DECLS

/* Input past this is RILL_ERR_LIMIT. */
#define RILL_MAX_FILES ((size_t)1 << 24) /* in one call, of any format */
#define RILL_NPY_MAX_HEADER (16 << 20)   /* bytes */
#define RILL_NPY_MAX_DIMENSIONS 64       /* of the array and its field together, as in NumPy */
#define RILL_NPY_MAX_NESTING 64          /* of structures and subarrays */
#define RILL_NPY_MAX_NAME 4000           /* bytes in a field's dotted name */

/* What rill_of_files reads of each file. */
typedef struct rill_file_options {
    size_t struct_size; /* sizeof(rill_file_options) */
    /* The field to read from a structured array, by name or title, in UTF-8. Dots reach into nested
     * fields: "position.x". A subarray field adds its dimensions after the array's own. */
    const char *field;
    /* If not null, the files are raw arrays of this type: rill's name ("f64", "i8"), NumPy's
     * ("float64", "bool") or a NumPy code (">i4", "<i8"). A leading '<' or '>' sets the byte order.
     * "i8", "u8" and "f16" count bits on their own, and bytes after a byte order. */
    const char *dtype;
    /* If not null, only this part of each file is read: "2, ..., ::-1", as in rill_slice_parse. It
     * applies after `field`, and a raw file has one axis. Elements come in the slice's order, but
     * keep their positions in the whole files, so a tie goes to the one that a file has first. */
    const char *slice;
} rill_file_options;

/* The elements of a .npy file that is not structured. */
RILL_API rill_stream rill_of_npy(const char *path);

/* The elements of a raw file, with `dtype` as in rill_file_options. */
RILL_API rill_stream rill_of_raw(const char *path, const char *dtype);

/* The elements of n >= 1 files, one file after another, with positions that run on. `options` may
 * be null. Files of different types stream as the narrowest type that holds every value of each
 * exactly, and a file without elements has no say in that. */
RILL_API rill_stream rill_of_files(const char *const *paths, size_t n,
                                   const rill_file_options *options);

RILL_END_DECLS

#endif
