// Many independent runs that each give one line of text. What is made of the lines does not depend on how the runs
// were split, ordered or interrupted.
#pragma once

#include <functional>

#include "sim/run/worker.h"
#include "sim/scenario/scenario.h"
#include "sim/study/journal.h"

namespace launchsim::study {

inline constexpr std::size_t max_runs = 2'000'000;

struct Campaign {
  JournalTitle title;
  std::function<Outcome(std::size_t run)> work;  // in a child process
  // In the parent. It throws InputError to stop the campaign.
  std::function<std::string(std::size_t run, const Outcome& outcome)> line_of;
  Worker::Reusable reusable = nullptr;  // whether a child may do another run
};

// `settings` is whatever else decides the lines.
std::string fingerprint_of(const ScenarioSource& source, std::string_view settings);

using ShowProgress = std::function<void(std::size_t done, std::size_t all)>;

// Does the shard's runs that the journal does not already have.
Records run_shard(const Campaign& campaign, Shard shard, const std::filesystem::path& journal, unsigned jobs,
                  const ShowProgress& show_progress);

}  // namespace launchsim::study
