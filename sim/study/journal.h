// The file in which a campaign, or one shard of it, keeps a line for each finished run. Its first line says what it
// belongs to, so that it can be resumed and merged.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace launchsim::study {

inline constexpr std::size_t max_shards = 100'000;

// Every Nth run, so that large and small ones are spread evenly.
struct Shard {
  std::size_t number = 1;  // from 1
  std::size_t count = 1;

  std::size_t size(std::size_t runs) const { return (runs + count - number) / count; }
  std::size_t run_at(std::size_t position) const { return position * count + number - 1; }
  bool operator==(const Shard&) const = default;
};

// "I/N". Throws InputError.
Shard parse_shard(std::string_view text);

struct JournalTitle {
  std::string kind;         // the subcommand
  std::string fingerprint;  // of everything that decides the lines
  std::size_t runs = 0;     // in all shards
  std::string preamble;     // one line that `kind` needs to make sense of the others

  bool operator==(const JournalTitle&) const = default;
};

struct Records {
  JournalTitle title;
  Shard shard;
  std::vector<std::string> lines;

  bool complete() const { return lines.size() == shard.size(title.runs); }
};

// Nothing if it is absent or no journal. A last line that was cut short is dropped.
std::optional<Records> read_journal(const std::filesystem::path& path);

// The lines of all shards, in the order of the runs. Throws InputError, naming any shard that is missing, unfinished,
// given twice or from another campaign.
Records merge_journals(std::span<const std::string> paths);

// Holds a lock on the file, so that two processes never write it. Throws InputError.
class JournalWriter {
 public:
  explicit JournalWriter(std::filesystem::path path);
  JournalWriter(const JournalWriter&) = delete;
  JournalWriter& operator=(const JournalWriter&) = delete;
  ~JournalWriter();

  // Makes the file hold just these, which are either its present start or have no lines.
  void continue_from(const Records& records);
  void append(std::string_view line);

 private:
  void check(bool succeeded) const;

  std::filesystem::path path_;
  int file_;
};

}  // namespace launchsim::study
