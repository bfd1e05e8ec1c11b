#include "sim/study/job_array.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "models/core/layout.h"
#include "models/core/text.h"
#include "sim/formats/command_line.h"
#include "sim/formats/files.h"

namespace launchsim::study {
namespace {

void write_batch_script(const JobArray& array, const std::filesystem::path& path) {
  std::string script = "#!/bin/sh\nexec " + join_command_line(array.command);
  script += fmt::format(" --shard \"$((SLURM_ARRAY_TASK_ID + 1))/{}\" >>{}/\"$((SLURM_ARRAY_TASK_ID + 1))\".log 2>&1\n",
                        array.shards, join_command_line({array.folder.string()}));
  write_file(path, script);
}

// Returns when every task has ended, well or not.
void submit_and_wait(const JobArray& array, const std::vector<std::uint32_t>& tasks) {
  const std::filesystem::path script = std::filesystem::absolute(array.folder / "shard.sh");
  const std::filesystem::path job_id = array.folder / "job-id";
  write_batch_script(array, script);
  std::vector<std::string> words{"sbatch", "--job-name=launchsim", "--output=/dev/null"};
  words.insert(words.end(), array.sbatch_options.begin(), array.sbatch_options.end());
  words.insert(words.end(), {"--wait", "--parsable", "--array=" + format_ranges(tasks), script.string()});
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, job_id.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0666);
  pid_t sbatch = 0;
  const int error = posix_spawnp(&sbatch, "sbatch", &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw InputError(fmt::format("cannot run sbatch: {}", std::strerror(error)));
  waitpid(sbatch, nullptr, 0);
  if (trimmed(read_text_file(job_id)).empty()) throw InputError("sbatch did not accept the job array");
}

struct ArrayProgress {
  std::vector<std::uint32_t> unfinished;  // task ids, from 0
  std::size_t runs_done = 0;
};

ArrayProgress progress_of(const JobArray& array, const JournalTitle& title) {
  ArrayProgress progress;
  for (std::uint32_t task = 0; task < array.shards; ++task) {
    const auto records = read_journal(shard_journal(array.folder, task + 1));
    const bool ours = records && records->title == title && records->shard == Shard{task + 1, array.shards};
    if (ours) progress.runs_done += records->lines.size();
    if (!ours || !records->complete()) progress.unfinished.push_back(task);
  }
  return progress;
}

}  // namespace

std::filesystem::path shard_journal(const std::filesystem::path& folder, std::size_t number) {
  return folder / fmt::format("{}.shard", number);
}

Records run_job_array(const JobArray& array, const JournalTitle& title,
                      const std::function<void(std::string_view)>& say) {
  constexpr int most_fruitless_rounds = 2;
  std::error_code error;
  std::filesystem::create_directories(array.folder, error);
  if (error) throw InputError(fmt::format("cannot create {}: {}", array.folder.string(), error.message()));
  // Every shard runs once, so that each checks what an earlier campaign left in its journal.
  ArrayProgress progress = progress_of(array, {});
  for (int fruitless = 0; !progress.unfinished.empty();) {
    if (fruitless == most_fruitless_rounds) {
      throw InputError(fmt::format("{} shards get no further; see {}/{}.log", progress.unfinished.size(),
                                   array.folder.string(), progress.unfinished.front() + 1));
    }
    say(fmt::format("submitting {} of {} shards, with {} of {} runs done", progress.unfinished.size(), array.shards,
                    progress.runs_done, title.runs));
    submit_and_wait(array, progress.unfinished);
    const std::size_t before = std::exchange(progress, progress_of(array, title)).runs_done;
    fruitless = progress.runs_done > before ? 0 : fruitless + 1;
  }
  std::vector<std::string> journals;
  for (std::size_t number = 1; number <= array.shards; ++number)
    journals.push_back(shard_journal(array.folder, number));
  return merge_journals(journals);
}

void clear_job_array(const JobArray& array) {
  std::error_code left_behind;
  for (std::size_t number = 1; number <= array.shards; ++number) {
    std::filesystem::path journal = shard_journal(array.folder, number);
    std::filesystem::remove(journal, left_behind);
    std::filesystem::remove(journal.replace_extension("log"), left_behind);
  }
  for (const char* name : {"shard.sh", "job-id", ""}) std::filesystem::remove(array.folder / name, left_behind);
}

}  // namespace launchsim::study
