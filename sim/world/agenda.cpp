#include "sim/world/agenda.h"

#include <algorithm>
#include <utility>

namespace launchsim {
namespace {

template <class Entry>
void push_entry(std::vector<Entry>& heap, const Entry& entry) {
  heap.push_back(entry);
  std::push_heap(heap.begin(), heap.end());
}

template <class Entry>
void pop_entry(std::vector<Entry>& heap) {
  std::pop_heap(heap.begin(), heap.end());
  heap.pop_back();
}

}  // namespace

Agenda::Slot Agenda::store(Work&& work) {
  Slot slot = free_;
  if (slot != no_slot) {
    free_ = cell(slot).next;
  } else {
    slot = cell_count_++;
    if (slot % cells_per_block == 0) blocks_.emplace_back(cells_per_block);
  }
  cell(slot).work = std::move(work);
  return slot;
}

TimerId Agenda::schedule(Lane lane, Time at, Slot slot) {
  Cell& stored = cell(slot);
  stored.sequence = ++sequence_;
  if (!stored.work.lineage.idle) ++active_;
  auto& heap = lanes_[lane].heap;
  push_entry(heap, {at, sequence_, slot});
  if (lane != open_ && heap.front().sequence == sequence_) list(lane);
  return TimerId{std::uint64_t{stored.generation} << 32 | slot};
}

void Agenda::cancel(TimerId timer) {
  const auto slot = static_cast<Slot>(index_of(timer));
  if (timer == TimerId::none || cell(slot).generation != index_of(timer) >> 32) return;
  if (cell(slot).sequence == 0) {
    // It waits in an inbox, which is a singly linked list, so leave it there with nothing to do.
    cell(slot).work.input = input::NextInInbox{};
    return;
  }
  unschedule(cell(slot));
  release(slot);
}

void Agenda::release(Slot slot) {
  Cell& stored = cell(slot);
  stored.work.input = input::Start{};
  ++stored.generation;
  stored.next = std::exchange(free_, slot);
}

std::optional<Agenda::Head> Agenda::peek(Time run_ahead_until) {
  for (bool resumed = true;; resumed = false) {
    if (open_ != no_lane && drop_cancelled(lanes_[open_])) {
      const Entry& first = lanes_[open_].heap.front();
      const bool ahead = !listed_.empty() && first < listed_.front();
      if (!ahead || (resumed && first.at <= run_ahead_until && work(first.index).rank_local)) {
        return Head{first.at, first.index, open_, ahead};
      }
      list(open_);
    }
    open_ = no_lane;
    if (listed_.empty()) return std::nullopt;
    const Entry earliest = listed_.front();
    pop_entry(listed_);
    if (lanes_[earliest.index].listed == earliest.sequence) {
      open_ = earliest.index;
      lanes_[open_].listed = 0;
    }
  }
}

void Agenda::take() {
  auto& heap = lanes_[open_].heap;
  unschedule(cell(heap.front().index));
  pop_entry(heap);
  if (heap.empty()) return;
  // In a large run the next cell has long since left the cache.
  const Cell& next = cell(heap.front().index);
  __builtin_prefetch(&next.work);
  __builtin_prefetch(&next.sequence);
}

bool Agenda::any_active(const std::function<bool(const Work&)>& holds) const {
  return std::ranges::any_of(blocks_, [&](const auto& block) {
    return std::ranges::any_of(
        block, [&](const Cell& each) { return each.sequence != 0 && !each.work.lineage.idle && holds(each.work); });
  });
}

void Agenda::push_back(Inbox& inbox, Slot slot) {
  cell(slot).next = no_slot;
  (inbox.empty() ? inbox.first : cell(inbox.last).next) = slot;
  inbox.last = slot;
}

void Agenda::push_front(Inbox& inbox, Slot slot) {
  if (inbox.empty()) inbox.last = slot;
  cell(slot).next = std::exchange(inbox.first, slot);
}

Agenda::Slot Agenda::pop_front(Inbox& inbox) { return std::exchange(inbox.first, cell(inbox.first).next); }

void Agenda::unschedule(Cell& cell) {
  cell.sequence = 0;
  if (!cell.work.lineage.idle) --active_;
}

void Agenda::list(Lane lane) {
  const Entry& first = lanes_[lane].heap.front();
  lanes_[lane].listed = first.sequence;
  push_entry(listed_, {first.at, first.sequence, lane});
}

// Says whether any work is left.
bool Agenda::drop_cancelled(LaneQueue& lane) {
  while (!lane.heap.empty() && cell(lane.heap.front().index).sequence != lane.heap.front().sequence) {
    pop_entry(lane.heap);
  }
  return !lane.heap.empty();
}

}  // namespace launchsim
