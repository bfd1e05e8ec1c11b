// Command-line options as Slurm's commands read them: with getopt_long, so abbreviations and "-N4" work.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/launchers/launcher.h"

namespace launchsim::slurm {

struct Option {
  std::string spelling;  // "nodes,N=": a name, perhaps a letter, then '=' if it takes a value or '?' if it may
  std::function<void(const std::string& value)> apply;
};

class OptionReader {
 public:
  OptionReader(std::string_view command, Catalog& catalog) : command_(command), catalog_(catalog) {}

  void add(std::string spelling, std::function<void(const std::string&)> apply);
  void add_flag(std::string spelling, bool& into);
  // Spellings separated by spaces. The first cannot affect a run; the second would, and are not modelled.
  void ignore(std::string_view spellings);
  void refuse(std::string_view spellings);

  // Returns the words that are not options. `stop_at_word` leaves all from the first such word on.
  // Throws InputError.
  std::vector<std::string> read(std::span<const std::string> words, bool stop_at_word) const;

 private:
  std::string command_;
  Catalog& catalog_;
  std::vector<Option> options_;
};

// A whole number from `least` to a billion. Throws InputError.
std::uint32_t parse_count(std::string_view text, std::uint32_t least = 1);

}  // namespace launchsim::slurm
