// All pending work in one total order: by time, then by when it was scheduled. Each host has a lane of its own, which
// keeps the heaps small and lets one host's ranks be stepped together.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sim/world/work.h"

namespace launchsim {

class Agenda {
 public:
  using Slot = std::uint32_t;
  using Lane = std::uint32_t;
  static constexpr Slot no_slot = UINT32_MAX;

  // Work that is due but whose process cannot take it yet.
  struct Inbox {
    Slot first = no_slot;
    Slot last = no_slot;
    bool empty() const { return first == no_slot; }
  };

  struct Head {
    Time at;
    Slot slot;
    Lane lane;
    bool ahead;  // other lanes have earlier work
  };

  explicit Agenda(std::size_t lanes) : lanes_(lanes) {}

  Slot store(Work&& work);
  TimerId schedule(Lane lane, Time at, Slot slot);
  void cancel(TimerId timer);
  Work& work(Slot slot) { return cell(slot).work; }
  void release(Slot slot);

  // The earliest work, or rank-local work of the lane last taken from if it is due by `run_ahead_until`.
  std::optional<Head> peek(Time run_ahead_until);
  // Unschedules what peek has just returned. Its slot stays until it is released or put in an inbox.
  void take();

  void push_back(Inbox& inbox, Slot slot);
  void push_front(Inbox& inbox, Slot slot);
  Slot pop_front(Inbox& inbox);

  std::size_t active() const { return active_; }  // scheduled work that is not idle
  bool any_active(const std::function<bool(const Work&)>& holds) const;
  Time earliest_in(Lane lane) const { return lanes_[lane].heap.empty() ? never : lanes_[lane].heap.front().at; }

 private:
  struct Cell {
    Work work;
    std::uint64_t sequence = 0;  // 0 unless it is scheduled
    Slot next = no_slot;         // in an inbox or the free list
    std::uint32_t generation = 1;
  };
  struct Entry {
    Time at;
    std::uint64_t sequence;
    std::uint32_t index;  // a slot in a lane's heap, and a lane in the heap of lanes
    // Reversed, so that the standard heap has the earliest on top.
    bool operator<(const Entry& other) const { return at != other.at ? at > other.at : sequence > other.sequence; }
  };
  struct LaneQueue {
    std::vector<Entry> heap;
    std::uint64_t listed = 0;  // the sequence under which it stands in the heap of lanes
  };
  static constexpr Lane no_lane = UINT32_MAX;
  static constexpr Slot cells_per_block = 1024;

  Cell& cell(Slot slot) { return blocks_[slot / cells_per_block][slot % cells_per_block]; }
  void unschedule(Cell& cell);
  void list(Lane lane);
  bool drop_cancelled(LaneQueue& lane);

  std::vector<std::vector<Cell>> blocks_;  // so that cells never move
  Slot cell_count_ = 0;
  Slot free_ = no_slot;
  std::vector<LaneQueue> lanes_;
  std::vector<Entry> listed_;
  Lane open_ = no_lane;  // being worked on, and so not listed
  std::uint64_t sequence_ = 0;
  std::size_t active_ = 0;
};

}  // namespace launchsim
