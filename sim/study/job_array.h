// Runs the shards of a campaign on a real Slurm cluster whose nodes share this file system.
#pragma once

#include <functional>

#include "sim/study/journal.h"

namespace launchsim::study {

struct JobArray {
  std::size_t shards = 0;
  std::vector<std::string> command;         // runs a shard once "--shard I/N" is added
  std::vector<std::string> sbatch_options;  // "--partition=short"
  std::filesystem::path folder;             // for the shards' journals and logs
};

std::filesystem::path shard_journal(const std::filesystem::path& folder, std::size_t number);

// Submits the unfinished shards and waits, again and again while that gets further. Throws InputError if sbatch
// refuses, or shards keep failing.
Records run_job_array(const JobArray& array, const JournalTitle& title,
                      const std::function<void(std::string_view)>& say);

// Removes the files that the array made, and the folder if that leaves it empty.
void clear_job_array(const JobArray& array);

}  // namespace launchsim::study
