/* The header of a classic, 64-bit offset or CDF-5 file. libnetcdf does not say where values lie,
 * reads what was cut off as zeros, and trusts every count, so it sees only what has passed here. */
#ifndef RILL_IO_NETCDF_HEADER_H
#define RILL_IO_NETCDF_HEADER_H

#include "io/format.h"

typedef struct rill_nc_place {
    uint64_t offset;
    uint64_t size; /* without padding, and of one record if it has those */
    bool in_records;
} rill_nc_place;

typedef struct rill_nc_header {
    /* The header for libnetcdf: with a true record count, and zeros for it to read ahead in. */
    uint8_t *image;
    size_t image_size;
    rill_nc_place *places; /* by variable number */
    size_t count;
    uint64_t records;
    uint64_t record_size;
} rill_nc_header;

bool rill_nc_is_classic(const rill_probe *probe);

/* Fails unless the file holds all the values of every variable. */
rill_status rill_nc_header_read(rill_probe *probe, rill_nc_header *out);

#endif
