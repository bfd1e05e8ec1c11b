#include "sim/live/live_program.h"

#include <cstdlib>

#include <fmt/core.h>
#include <unistd.h>

#include "models/core/errors.h"
#include "models/core/text.h"
#include "sim/live/live_rank.h"

namespace launchsim::live {
namespace {

bool is_executable(const std::filesystem::path& file) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(file, ignored) && access(file.c_str(), X_OK) == 0;
}

std::filesystem::path locate(const std::string& word, const std::filesystem::path& directory) {
  if (word.find('/') != std::string::npos) {
    if (is_executable(directory / word)) return directory / word;
    throw InputError(fmt::format("'{}' is not an executable file", (directory / word).lexically_normal().string()));
  }
  const char* path = std::getenv("PATH");
  for (const std::string_view folder : split(path != nullptr ? path : "", ':')) {
    if (!folder.empty() && is_executable(directory / folder / word)) return directory / folder / word;
  }
  throw InputError(fmt::format("'{}' is not in PATH; write './{}' for a file beside the scenario", word, word));
}

}  // namespace

LiveProgram::LiveProgram(std::string name, std::vector<std::string> argv, const std::filesystem::path& directory)
    : name_(std::move(name)) {
  if (argv.empty()) throw InputError("exec needs at least the name of a program");
  invocation_.directory = std::filesystem::absolute(directory / ".");
  invocation_.file = locate(argv.front(), invocation_.directory);
  invocation_.argv = std::move(argv);
}

std::unique_ptr<Machine> LiveProgram::instantiate(Context& os, const std::shared_ptr<const TaskGroup>& group,
                                                  Rank rank) const {
  return std::make_unique<LiveRank>(os, invocation_, group, rank);
}

std::shared_ptr<const LiveProgram> LiveProgram::with_arguments(std::span<const std::string> arguments) const {
  std::vector<std::string> argv = invocation_.argv;
  argv.insert(argv.end(), arguments.begin(), arguments.end());
  return std::make_shared<LiveProgram>(name_, std::move(argv), invocation_.directory);
}

}  // namespace launchsim::live
