// A scripted program: a list of steps for each rank.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "models/core/executable.h"
#include "models/rank/costs.h"
#include "models/rank/step.h"
#include "models/rank/work.h"

namespace launchsim::rank {

// Must outlive its ranks. In a batch script it is rank 0 of a group of one, with PmiFlavour::none.
class Program final : public Executable {
 public:
  struct Part {
    std::string ranks;  // "*" for those that no other part names, or a list such as "0-7,12"
    std::vector<Step> steps;
  };

  // A rank that no part covers exits 0 at once. Throws InputError if a list is malformed, two name the same rank,
  // or a library is called outside its init and finalize.
  Program(std::string name, std::vector<Part> parts, const Costs& costs = {});
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  std::string_view name() const override { return name_; }
  std::unique_ptr<Machine> instantiate(Context& os, const std::shared_ptr<const TaskGroup>& group,
                                       Rank rank) const override;

  // Sorted, without repeats.
  std::vector<std::string> marks() const;
  std::vector<std::string> spawned_programs() const;

 private:
  struct Range {
    Rank first;
    Rank last;
    std::size_t part;
  };

  std::span<const Step> steps_of(Rank rank) const;

  std::string name_;
  std::vector<Part> parts_;
  std::vector<Range> ranges_;  // ascending
  std::span<const Step> other_steps_;
  Costs costs_;
  mutable Checkpoints checkpoints_;  // not part of the program, but of the file system that it writes to
};

std::span<const std::string_view> builtin_names();

// `true`, `false`, `hostname`, `sleep N` or `work ...`; null for any other name. Throws InputError if the arguments are
// wrong.
std::shared_ptr<const Program> builtin_program(std::string_view name, std::span<const std::string> arguments,
                                               const Costs& costs = {});

}  // namespace launchsim::rank
