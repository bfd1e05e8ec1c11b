// The spawn request: one frame in PMI-2, and a block of lines for each command in PMI-1.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "models/core/ids.h"
#include "models/pmi/wire/line.h"

namespace launchsim::pmi {

using Entries = std::vector<std::pair<std::string, std::string>>;

struct SpawnCommand {
  std::string program;
  Rank ranks = 0;
  std::vector<std::string> arguments;
  Entries info;

  bool operator==(const SpawnCommand&) const = default;
};

struct SpawnRequest {
  std::vector<SpawnCommand> commands;
  Entries preputs;

  bool operator==(const SpawnRequest&) const = default;
};

std::string encode(Version version, const SpawnRequest& request);

enum class SpawnReading : std::uint8_t { invalid, partial, whole };

// Adds what `line` says to `request`, which starts empty.
SpawnReading decode_spawn(Version version, const Line& line, SpawnRequest& request);

}  // namespace launchsim::pmi
