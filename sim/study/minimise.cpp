#include "sim/study/minimise.h"

#include <exception>
#include <memory>
#include <tuple>

#include <nlopt.h>

#include "models/core/errors.h"

namespace launchsim::study {
namespace {

struct Search {
  const std::function<double(std::span<const double>)>& objective;
  nlopt_opt optimiser;
  std::exception_ptr failure;
};

// An exception must not pass through NLopt, which is C.
double evaluate(unsigned dimensions, const double* point, double* /*gradient*/, void* data) {
  Search& search = *static_cast<Search*>(data);
  try {
    return search.objective({point, dimensions});
  } catch (const std::exception&) {
    search.failure = std::current_exception();
    nlopt_force_stop(search.optimiser);
    return 0;
  }
}

// A cost that is off the critical path has no effect until it is much larger, so a local search would never move it.
// This takes the best long stride along one axis, again and again.
std::vector<double> coarse_start(const std::function<double(std::span<const double>)>& objective,
                                 std::size_t dimensions, double reach) {
  std::vector<double> best(dimensions);
  double least = objective(best);
  for (std::size_t round = 0; round < dimensions; ++round) {
    const std::vector<double> from = best;
    for (std::size_t axis = 0; axis < dimensions; ++axis) {
      for (const double share : {-0.3, 0.15, 0.3, 0.45, 0.6, 0.75}) {
        std::vector<double> trial = from;
        trial[axis] = share * reach;
        if (const double value = objective(trial); value < least) std::tie(least, best) = std::pair(value, trial);
      }
    }
    if (best == from) break;
  }
  return best;
}

}  // namespace

std::vector<double> minimise(const std::function<double(std::span<const double>)>& objective, std::size_t dimensions,
                             double reach) {
  constexpr int most_evaluations_each = 60;
  const std::unique_ptr<nlopt_opt_s, void (*)(nlopt_opt)> optimiser(nlopt_create(NLOPT_LN_BOBYQA, dimensions),
                                                                    nlopt_destroy);
  Search search{objective, optimiser.get()};
  nlopt_set_min_objective(optimiser.get(), evaluate, &search);
  nlopt_set_lower_bounds1(optimiser.get(), -reach);
  nlopt_set_upper_bounds1(optimiser.get(), reach);
  nlopt_set_initial_step1(optimiser.get(), 0.5);
  nlopt_set_xtol_abs1(optimiser.get(), 0.01);
  nlopt_set_maxeval(optimiser.get(), most_evaluations_each * static_cast<int>(dimensions));
  std::vector<double> best = coarse_start(objective, dimensions, reach);
  double least = 0;
  const nlopt_result ending = nlopt_optimize(optimiser.get(), best.data(), &least);
  if (search.failure) std::rethrow_exception(search.failure);
  ensure(ending > 0 || ending == NLOPT_ROUNDOFF_LIMITED, "NLopt ends a search with a point");
  return best;
}

}  // namespace launchsim::study
