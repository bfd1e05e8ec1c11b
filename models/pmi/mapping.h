// PMI_process_mapping: "(vector,(first node,nodes,ranks on each),...)", consumed left to right in rank order.
#pragma once

#include <string>

#include "models/core/layout.h"

namespace launchsim::pmi {

enum class MappingStyle : std::uint8_t {
  blocks,       // as few triples as cover the layout
  rank_by_rank  // every triple has one rank on each node, as Slurm writes a cyclic layout
};

std::string process_mapping(const Layout& layout, MappingStyle style);

}  // namespace launchsim::pmi
