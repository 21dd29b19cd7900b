/* From C++: a batch system's log, grouped by queue, with the number of finished jobs, their core
 * hours and their median wait, all in one pass. */
#include <algorithm>
#include <array>
#include <cstdio>
#include <memory>
#include <rill.h>
#include <vector>

namespace {

enum class queue : uint8_t { debug, normal, large };

struct job {
    queue where;
    bool finished;
    int32_t cores;
    double hours;
    double wait;
};

/* One member for each collector that is teed. */
struct usage {
    uint64_t jobs;
    double core_hours;
    double median_wait;
};

RILL_PREDICATE(has_finished, job, j) {
    return j.finished;
}

RILL_KEY(queue_of, job, queue, j) {
    return j.where;
}

RILL_MAPPER(core_hours_of, job, double, j) {
    return j.cores * j.hours;
}

RILL_MAPPER(wait_of, job, double, j) {
    return j.wait;
}

rill_status account(const std::vector<job> &log, rill_groups &by_queue) {
    const std::array parts{rill_counting(), rill_mapping(core_hours_of, nullptr, rill_summing()),
                           rill_mapping(wait_of, nullptr, rill_selecting_median())};
    rill_collector *const each = rill_teeing(parts.data(), parts.size());
    rill_stream s = rill_of(log.data(), log.size(), RILL_TYPE(job));
    rill_filter(rill_parallel(&s), has_finished, nullptr);
    return rill_collect(&s, rill_grouping_by(queue_of, nullptr, each), &by_queue, sizeof by_queue);
}

/* The same by a plain loop, whose sums happen to be exact. */
bool is_right(const usage &found, const std::vector<job> &log, queue where) {
    double core_hours = 0;
    std::vector<double> waits;
    for (const job &j : log) {
        if (!j.finished || j.where != where) continue;
        core_hours += j.cores * j.hours;
        waits.push_back(j.wait);
    }
    std::sort(waits.begin(), waits.end());
    const size_t n = waits.size();
    return found.jobs == n && found.core_hours == core_hours &&
           found.median_wait == (waits[(n - 1) / 2] + waits[n / 2]) / 2;
}

} // namespace

int main() {
    constexpr int jobs = 100000;
    std::vector<job> log;
    log.reserve(jobs);
    for (int i = 0; i < jobs; i++)
        log.push_back({static_cast<queue>(i % 3), i % 11 != 0, 4 << i % 3 * 3, 0.25 * (i % 97),
                       1.0 * (i * 7919 % 3607)});

    rill_groups by_queue{};
    const std::unique_ptr<rill_groups, decltype(&rill_groups_free)> owner(&by_queue,
                                                                          rill_groups_free);
    if (account(log, by_queue) != RILL_OK) {
        (void)std::fprintf(stderr, "%s\n", rill_last_error());
        return 1;
    }
    for (const queue where : {queue::debug, queue::normal, queue::large}) {
        const auto *const u = static_cast<const usage *>(rill_groups_find(&by_queue, &where));
        if (!u || !is_right(*u, log, where)) return 1;
        std::printf("queue %d: %.0f core hours, median wait %.0f s\n", static_cast<int>(where),
                    u->core_hours, u->median_wait);
    }
}
