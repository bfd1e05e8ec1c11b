// The timeline of a page. Tracks that went through the same states at about the same times share a row, and hosts with
// the same rows share a lane.
#pragma once

#include <vector>

#include "sim/formats/value.h"
#include "sim/page/tracks.h"

namespace launchsim::page {

class Lanes {
 public:
  Lanes(const Tracks& tracks, const Hosts& hosts);

  std::uint32_t lane_of(HostId host) const { return lane_of_[index_of(host)]; }
  std::string title_of(std::uint32_t lane) const;
  // As many as there is room for. It adds the events that it refers to to `shown`.
  Json describe(std::vector<EventId>& shown) const;

 private:
  using Row = std::vector<const Track*>;
  struct Lane {
    std::vector<HostId> hosts;
    std::vector<Row> rows;
  };

  Json describe(const Row& row, std::vector<EventId>& shown) const;

  const Labels& labels_;
  const Hosts& hosts_;
  std::vector<Lane> lanes_;  // those with the fewest hosts first, and of those, the first in trouble
  std::vector<std::uint32_t> lane_of_;
};

}  // namespace launchsim::page
