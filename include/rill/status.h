/* Statuses and their messages. */
#ifndef RILL_STATUS_H
#define RILL_STATUS_H

/* Marks what the libraries export. */
#define RILL_API __attribute__((visibility("default")))

/* These give the declarations between them C linkage in C++. */
#ifdef __cplusplus
#define RILL_BEGIN_DECLS extern "C" {
#define RILL_END_DECLS }
#else
#define RILL_BEGIN_DECLS
#define RILL_END_DECLS
#endif

RILL_BEGIN_DECLS

/* RILL_OK, or the kind of a failure. rill_last_error() gives its cause. */
typedef enum rill_status {
    RILL_OK = 0,
    RILL_ERR_ARGUMENT = 1,      /* a null pointer, or a value that makes no sense */
    RILL_ERR_TYPE = 2,          /* a kernel or a result does not fit the stream's elements */
    RILL_ERR_CONSUMED = 3,      /* the stream has been run or closed */
    RILL_ERR_EMPTY = 4,         /* the result needs at least one element */
    RILL_ERR_OVERFLOW = 5,      /* the result does not fit its type */
    RILL_ERR_NO_MEMORY = 6,     /* an allocation or a mapping failed */
    RILL_ERR_CALLBACK = 7,      /* the caller's own code failed the pipeline */
    RILL_ERR_IO = 8,            /* a file could not be opened, read or written */
    RILL_ERR_FORMAT = 9,        /* a file is damaged, or of a kind that rill does not read */
    RILL_ERR_LIMIT = 10,        /* the input is past one of rill's stated limits */
    RILL_ERR_CAPACITY = 11,     /* the caller's buffer is too small */
    RILL_ERR_ENDLESS = 12,      /* the stream is known to be endless, and all of it is needed */
    RILL_ERR_DUPLICATE_KEY = 13 /* two elements have one key, and nothing merges them */
} rill_status;

/* The cause of the calling thread's latest failure, or "" if it has had none. The text is valid
 * until that thread's next call into rill. */
RILL_API const char *rill_last_error(void);

/* The status's name, such as "RILL_ERR_TYPE". The text is static, and never null. */
RILL_API const char *rill_status_name(rill_status status);

/* Sets the calling thread's message, as printf would format it, and returns `status`. A callback
 * fails its pipeline with `return rill_fail(RILL_ERR_CALLBACK, "cell %d is empty", i)`, and the
 * terminal reports that message on the caller's thread. rill_last_error() may be an argument. A
 * message of over 5,000 bytes may lose its middle. */
RILL_API rill_status rill_fail(rill_status status, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

RILL_END_DECLS

#endif
