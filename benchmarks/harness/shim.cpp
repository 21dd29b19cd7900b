#include "benchmarks/harness/shim.h"

#include <benchmark/benchmark.h>
#include <string>

namespace {

class MedianReporter : public benchmark::BenchmarkReporter {
  public:
    explicit MedianReporter(double *medians) : medians_(medians) {}

    bool ReportContext(const Context &) override {
        return true;
    }

    void ReportRuns(const std::vector<Run> &runs) override {
        for (const Run &run : runs) {
            if (run.aggregate_name != "median") continue;
            medians_[std::stoul(run.run_name.function_name)] = run.GetAdjustedRealTime();
            found_++;
        }
    }

    size_t found() const {
        return found_;
    }

  private:
    double *medians_;
    size_t found_ = 0;
};

void initialize() {
    static char program[] = "bench";
    static char interleave[] = "--benchmark_enable_random_interleaving=true";
    char *arguments[] = {program, interleave, nullptr};
    int count = 2;
    benchmark::Initialize(&count, arguments);
}

} // namespace

bool shim_measure(const shim_job *job, double *medians) {
    initialize();
    for (size_t v = 0; v < job->variants; v++) {
        const auto body = [job, v](benchmark::State &state) {
            job->before(job->ctx, v);
            while (state.KeepRunning()) job->run(job->ctx, v);
            job->after(job->ctx, v);
        };
        benchmark::RegisterBenchmark(std::to_string(v).c_str(), body)
            ->Iterations(1)
            ->Repetitions(job->rounds[v])
            ->UseRealTime()
            ->Unit(benchmark::kSecond);
    }
    MedianReporter reporter(medians);
    benchmark::RunSpecifiedBenchmarks(&reporter);
    benchmark::ClearRegisteredBenchmarks();
    return reporter.found() == job->variants;
}
