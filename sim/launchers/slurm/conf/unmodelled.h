// What becomes of the settings that the models do not read.
#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/formats/slurm_conf.h"

namespace launchsim::slurm {

enum class ConfScope : std::uint8_t { cluster, node, partition, node_set, down_nodes, network_switch };

class Omissions {
 public:
  explicit Omissions(std::vector<PlacedText> leave_out) : leave_out_(std::move(leave_out)) {}

  // Whether the scenario says to run without this key. If so, it is listed.
  bool left_out(std::string_view key);
  // `assumption` is what the run does in its place, if that could matter.
  void ignore(std::string_view setting, std::string_view assumption = {});
  // Throws InputError unless its key is left out.
  void refuse(const ConfPair& pair, std::string_view feature);
  // Ignores or refuses a key of Slurm's; for any other, suggests the nearest of those and of `modelled`.
  void dismiss(ConfScope scope, const ConfPair& pair, std::span<const std::string_view> modelled);

  const std::set<std::string>& ignored() const { return ignored_; }

 private:
  std::vector<PlacedText> leave_out_;
  std::set<std::string> ignored_;
};

}  // namespace launchsim::slurm
