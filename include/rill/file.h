/* Files as sources. */
#ifndef RILL_FILE_H
#define RILL_FILE_H

#include <rill/stream.h>

#endif
