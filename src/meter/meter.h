/* Measuring a chain for RILL_PROFILE. A meter holds the totals of one source, stage or terminal. A
 * gauge is one worker's share of them, so that workers share nothing until they are done.
 *
 * Each thread's time goes to its current gauge alone, which makes every time a self time. */
#ifndef RILL_METER_METER_H
#define RILL_METER_METER_H

#include <rill/status.h>

#include <stdatomic.h>
#include <stdint.h>

typedef struct rill_meter {
    _Atomic uint64_t time; /* nanoseconds */
    _Atomic uint64_t in;
    _Atomic uint64_t out;
    _Atomic rill_status status; /* of a call that failed */
    uint32_t passes;            /* of the driver into it */
} rill_meter;

typedef struct rill_gauge {
    rill_meter *meter;
    struct rill_gauge *outer; /* what it is working for, while it is entered */
    uint64_t time;
    uint64_t in;
    uint64_t out;
} rill_gauge;

/* Null unless the calling thread is at work for a profiled terminal. */
rill_gauge *rill_gauge_current(void);

/* Makes `next`, which may be null, the current gauge, and returns the one that was. */
rill_gauge *rill_gauge_switch(rill_gauge *next);

/* Adds a gauge that is not current to its meter. */
void rill_gauge_flush(const rill_gauge *gauge);

/* These two bracket work that is done for `meter`, and do nothing if that is null. */
static inline void rill_gauge_start(rill_gauge *gauge, rill_meter *meter) {
    gauge->meter = meter;
    if (!meter) return;
    *gauge = (rill_gauge){.meter = meter};
    gauge->outer = rill_gauge_switch(gauge);
}

static inline void rill_gauge_stop(const rill_gauge *gauge) {
    if (!gauge->meter) return;
    (void)rill_gauge_switch(gauge->outer);
    rill_gauge_flush(gauge);
}

#endif
