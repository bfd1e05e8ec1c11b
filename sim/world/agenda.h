// All pending work in one total order: by time, then by when it was scheduled. Each host has a lane of its own, which
// keeps the heaps small and lets one host's ranks be stepped together.
#pragma once

#include <cstdint>
#include <vector>

#include "sim/world/tournament.h"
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
    Time at{};
    Work* work = nullptr;  // null if nothing is scheduled
    Slot slot = no_slot;
    Lane lane = 0;
    bool ahead = false;  // other lanes have earlier work
  };

  explicit Agenda(std::size_t lanes) : lanes_(lanes), listed_(lanes) {}

  // Built in place, since moving an Input is a large part of what an event costs.
  template <class Kind>
  Slot store(Kind&& input, const Lineage& lineage, ProcessId target = ProcessId::none, bool rank_local = false) {
    const Slot slot = free_ != no_slot ? std::exchange(free_, cell(free_).next) : add_cell();
    Work& stored = work(slot);
    stored.input.template emplace<std::decay_t<Kind>>(std::forward<Kind>(input));
    stored.lineage = lineage;
    stored.target = target;
    stored.rank_local = rank_local;
    return slot;
  }
  TimerId schedule(Lane lane, Time at, Slot slot);
  void cancel(TimerId timer);
  Work& work(Slot slot) { return cell(slot).work; }
  // The work is being done, so it can no longer be cancelled. It stays in place until it is released.
  void begin(Slot slot) { ++cell(slot).generation; }
  void release(Slot slot);

  // The earliest work, or rank-local work of the lane last taken from if it is due by `run_ahead_until`.
  void peek(Time run_ahead_until, Head& head);
  // Unschedules what peek has just returned. Its slot stays until it is released or put in an inbox.
  void take();

  void push_back(Inbox& inbox, Slot slot);
  void push_front(Inbox& inbox, Slot slot);
  Slot pop_front(Inbox& inbox);

  std::size_t active() const { return active_; }  // scheduled work that is not idle
  bool any_active(const std::function<bool(const Work&)>& holds) const;
  Time earliest_in(Lane lane) const { return lanes_[lane].empty() ? never : time_in(lanes_[lane].front()); }

 private:
  struct Cell {
    Work work;
    std::uint64_t sequence = 0;  // 0 unless it is scheduled
    Slot next = no_slot;         // in an inbox or the free list
    std::uint32_t generation = 1;
  };
  // Time, sequence and an index as one number, which compares without branches. The index is a slot in a lane's heap,
  // and a lane in the tournament.
  __extension__ using Key = unsigned __int128;
  using Heap = std::vector<Key>;
  static constexpr Key no_key = ~Key{0};
  static constexpr int index_bits = 28;
  static constexpr std::uint32_t index_mask = (1U << index_bits) - 1;

  static Time time_in(Key key) { return Time(static_cast<Time::rep>(key >> 64)); }
  static std::uint64_t sequence_in(Key key) { return static_cast<std::uint64_t>(key) >> index_bits; }
  static std::uint32_t index_in(Key key) { return static_cast<std::uint32_t>(key) & index_mask; }

  static constexpr Lane no_lane = UINT32_MAX;
  static constexpr Slot cells_per_block = 1024;

  Cell& cell(Slot slot) { return blocks_[slot / cells_per_block][slot % cells_per_block]; }
  void unschedule(Cell& cell);
  Slot add_cell();

  bool drop_cancelled(Heap& heap);

  std::vector<std::vector<Cell>> blocks_;  // so that cells never move
  Slot cell_count_ = 0;
  Slot free_ = no_slot;
  std::vector<Heap> lanes_;
  Tournament<Key, no_key> listed_;  // of each lane's earliest key
  Lane open_ = no_lane;             // being worked on, and so not listed
  std::uint64_t sequence_ = 0;
  std::size_t active_ = 0;
};

}  // namespace launchsim
