// A program whose ranks are real processes.
#pragma once

#include <span>

#include "sim/live/child.h"

namespace launchsim::live {

class LiveProgram final : public Executable {
 public:
  // Finds argv[0] from `directory`, or in PATH if it has no slash. Throws InputError if it is not an executable file.
  LiveProgram(std::string name, std::vector<std::string> argv, const std::filesystem::path& directory);

  std::string_view name() const override { return name_; }
  std::unique_ptr<Machine> instantiate(Context& os, const std::shared_ptr<const TaskGroup>& group,
                                       Rank rank) const override;
  std::shared_ptr<const LiveProgram> with_arguments(std::span<const std::string> arguments) const;

 private:
  std::string name_;
  Invocation invocation_;
};

}  // namespace launchsim::live
