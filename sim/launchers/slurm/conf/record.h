// The pairs of one NodeName or PartitionName line, or all of slurm.conf's single settings. Readers take the keys that
// they model; what is left is ignored, refused or unknown.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "models/core/units.h"
#include "sim/formats/slurm_conf.h"
#include "sim/launchers/slurm/conf/unmodelled.h"

namespace launchsim::slurm {

inline constexpr std::uint32_t max_conf_short = 0xffff;

class ConfRecord {
 public:
  void add(std::span<const ConfPair> pairs) { pairs_.insert(pairs_.end(), pairs.begin(), pairs.end()); }

  // The last pair with this key, in any letter case. `key` is a literal.
  const ConfPair* take(std::string_view key);

  // These leave `into` alone if the key is absent.
  void take_number(std::string_view key, std::uint32_t& into, std::uint32_t max = max_conf_short);
  void take_count_of(Duration unit, std::string_view key, Duration& into, std::uint32_t max = max_conf_short);
  void take_megabytes(std::string_view key, Bytes& into);
  void take_flag(std::string_view key, bool& into);
  // The value's position in `names`.
  std::optional<std::size_t> take_choice(std::string_view key, const std::vector<std::string_view>& names);
  // "a,b=2" as pairs.
  std::vector<ConfPair> take_options(std::string_view key);

  // Throws InputError for a key that is unknown, or refused and not left out.
  void dismiss_rest(ConfScope scope, Omissions& omissions) const;

 private:
  std::vector<ConfPair> pairs_;
  std::vector<std::string_view> taken_;
};

// Calls `read` for each line that is not NAME=DEFAULT, with a record that holds the defaults before it.
void for_each_record(std::span<const ConfLine> lines,
                     const std::function<void(const ConfPair& name, ConfRecord& record)>& read);

// As Slurm reads it: octal after a 0, k for 1024, and INFINITE or UNLIMITED for `max`.
std::uint64_t conf_number(const ConfPair& pair, std::uint64_t max);
std::size_t conf_choice(const ConfPair& pair, const std::vector<std::string_view>& names);

}  // namespace launchsim::slurm
