/* An OpenMP loop that stays as it is, with rill_sum in place of + in its reduction clause. The
 * forces between particles then cancel exactly, and the energy has the same bits on any team. */
#include <rill.h>

#include <cmath>
#include <cstdio>
#include <vector>

namespace {

struct sums {
    double force;
    double energy;
};

/* Each particle of a chain pulls on all the others. */
sums add_up(const std::vector<double> &x, int threads) {
    rill_total force{};
    rill_total energy{};
#pragma omp parallel num_threads(threads)
    {
        std::vector<double> pulls(x.size());
#pragma omp for schedule(dynamic) reduction(rill_sum : force, energy)
        for (size_t i = 0; i < x.size(); i++) {
            for (size_t j = 0; j < x.size(); j++) pulls[j] = x[j] - x[i];
            /* A row at a time is several times as fast as a term at a time. */
            rill_total_add_array(&force, pulls.data(), pulls.size());
            rill_total_add_products(&energy, pulls.data(), pulls.data(), pulls.size());
        }
    }
    return {rill_total_round(&force), rill_total_round(&energy) / 4};
}

} // namespace

int main() {
    std::vector<double> x(500);
    for (size_t i = 0; i < x.size(); i++) x[i] = std::exp(0.03 * static_cast<double>(i));
    const sums one = add_up(x, 1);
    const sums three = add_up(x, 3);
    std::printf("net force %g, energy %.17g\n", three.force, three.energy);
    return three.force == 0 && three.energy > 0 && three.energy == one.energy ? 0 : 1;
}
