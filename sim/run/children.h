// Many runs from one process, each in a forked child. The parent must still be able to run a scenario.
#pragma once

#include <functional>

#include "sim/run/worker.h"

namespace launchsim {

// Calls `work(i)` in a child for each i below `count`, `jobs` at a time. An exception or a crash there becomes its
// outcome. `take` runs in the parent, in order of i whatever `jobs` is, and returns false to abandon the rest.
// A child does one i, or more for as long as `reusable` says so.
void run_in_children(std::size_t count, unsigned jobs, const std::function<Outcome(std::size_t)>& work,
                     const std::function<bool(std::size_t, const Outcome&)>& take, Worker::Reusable reusable = nullptr);

Outcome run_in_child(const std::function<Outcome()>& work);

unsigned available_cpus();

}  // namespace launchsim
