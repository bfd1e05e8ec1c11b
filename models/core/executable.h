// What launchers start. A launcher sees neither the steps of a program nor the other family of launchers.
#pragma once

#include <any>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "models/core/layout.h"
#include "models/core/machine.h"
#include "models/core/text.h"

namespace launchsim {

using Environment = std::map<std::string, std::string, std::less<>>;

inline std::optional<std::string> variable(const Environment& environment, std::string_view name) {
  const auto found = environment.find(name);
  return found != environment.end() ? std::optional(found->second) : std::nullopt;
}

template <class Integer = std::uint32_t>
std::optional<Integer> number_in(const Environment& environment, std::string_view name) {
  return parse_integer<Integer>(variable(environment, name).value_or(""));
}

// What a task's parent process serves it.
enum class PmiFlavour : std::uint8_t { none, pmi2, pmix };

// Shared by all the tasks of one launch.
struct TaskGroup {
  std::shared_ptr<const Layout> layout;
  PmiFlavour pmi = PmiFlavour::none;
  std::string job_id;         // PMI_JOBID, or the PMIx namespace
  std::uint32_t attempt = 0;  // restarts so far
  bool spawned = false;       // by ranks of another group
  Environment environment;
  // What the tasks' own library shares between them, restarted ones included. No launcher looks at it.
  std::shared_ptr<std::any> library_state = std::make_shared<std::any>();
};

class Executable {
 public:
  virtual ~Executable() = default;
  virtual std::string_view name() const = 0;
  virtual Role role() const { return Role::rank; }
  virtual std::unique_ptr<Machine> instantiate(Context& os, const std::shared_ptr<const TaskGroup>& group,
                                               Rank rank) const = 0;
};

// A line of standard output, told by a task to its parent.
struct OutputLine final : Payload {
  explicit OutputLine(std::string line) : text(std::move(line)) {}
  std::string_view name() const override { return "stdout"; }
  Bytes size() const override { return text.size() + 1; }
  std::string text;
};

// Told by a task to its parent just before it dies of SIGKILL, as a cgroup's out-of-memory event would be.
struct OutOfMemory final : Payload {
  std::string_view name() const override { return "oom-kill"; }
  Bytes size() const override { return 0; }
};

// Told by a task to its parent, which would read the same from /proc.
struct MemoryInUse final : Payload {
  explicit MemoryInUse(Bytes total) : bytes(total) {}
  std::string_view name() const override { return "memory"; }
  Bytes size() const override { return 0; }
  Bytes bytes;
};

// Told by a task to its parent, which would learn the same from stat(2).
struct FileUsed final : Payload {
  FileUsed(std::string file, bool appended) : path(std::move(file)), written(appended) {}
  std::string_view name() const override { return "file"; }
  Bytes size() const override { return 0; }
  std::string path;
  bool written;
};

// A parsed command line, such as an srun or mpirun, that a person or a script can run.
struct Command {
  std::string_view name;  // of the process
  // `inherited` is the caller's environment, such as a batch job's SLURM_JOB_ID.
  std::function<std::unique_ptr<Machine>(Context&, const Environment& inherited)> start;
};

}  // namespace launchsim
