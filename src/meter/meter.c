#include "meter/meter.h"

#include "base/clock.h"

static _Thread_local struct {
    rill_gauge *gauge;
    uint64_t since;
} current;

rill_gauge *rill_gauge_current(void) {
    return current.gauge;
}

rill_gauge *rill_gauge_switch(rill_gauge *next) {
    rill_gauge *const last = current.gauge;
    const uint64_t now = rill_now();
    if (last) last->time += now - current.since;
    current.gauge = next;
    current.since = now;
    return last;
}

void rill_gauge_flush(const rill_gauge *gauge) {
    gauge->meter->time += gauge->time;
    gauge->meter->in += gauge->in;
    gauge->meter->out += gauge->out;
}
