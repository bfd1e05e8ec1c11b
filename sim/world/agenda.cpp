#include "sim/world/agenda.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "models/core/errors.h"

namespace launchsim {
namespace {

template <class Heap>
void pop_earliest(Heap& heap) {
  std::pop_heap(heap.begin(), heap.end(), std::greater{});
  heap.pop_back();
}

}  // namespace

Agenda::Slot Agenda::add_cell() {
  if (cell_count_ > index_mask) throw InputError("the run has more than 2^28 things pending at once");
  if (cell_count_ % cells_per_block == 0) blocks_.emplace_back(cells_per_block);
  return cell_count_++;
}

TimerId Agenda::schedule(Lane lane, Time at, Slot slot) {
  if (++sequence_ >> (64 - index_bits) != 0) throw InputError("the run has more than 2^36 steps");
  Cell& stored = cell(slot);
  stored.sequence = sequence_;
  if (!stored.work.lineage.idle) ++active_;
  const Key order = static_cast<Key>(at.count()) << 64 | sequence_ << index_bits;
  Heap& heap = lanes_[lane];
  // As std::push_heap, which would first store the key and wait to load it again.
  std::size_t hole = heap.size();
  heap.emplace_back();
  for (; hole > 0 && order < heap[(hole - 1) / 2]; hole = (hole - 1) / 2) heap[hole] = heap[(hole - 1) / 2];
  heap[hole] = order | slot;
  if (lane != open_ && hole == 0) listed_.lower(lane, order | lane);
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
  stored.work.input.emplace<input::Start>();
  ++stored.generation;
  stored.next = std::exchange(free_, slot);
}

void Agenda::peek(Time run_ahead_until, Head& head) {
  for (bool resumed = true;; resumed = false) {
    if (open_ != no_lane && drop_cancelled(lanes_[open_])) {
      const Key first = lanes_[open_].front();
      Work& next = work(index_in(first));
      const bool ahead = listed_.least() < first;
      if (!ahead || (resumed && time_in(first) <= run_ahead_until && next.rank_local)) {
        head = {time_in(first), &next, index_in(first), open_, ahead};
        return;
      }
      listed_.lower(open_, first - index_in(first) + open_);
    }
    if (listed_.least() == no_key) break;
    open_ = index_in(listed_.least());
    listed_.withdraw(open_);
  }
  open_ = no_lane;
  head = {};
}

void Agenda::take() {
  Heap& heap = lanes_[open_];
  unschedule(cell(index_in(heap.front())));
  pop_earliest(heap);
  if (heap.empty()) return;
  // In a large run the next cell has long since left the cache.
  const Cell& next = cell(index_in(heap.front()));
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

// Says whether any work is left.
bool Agenda::drop_cancelled(Heap& heap) {
  while (!heap.empty() && cell(index_in(heap.front())).sequence != sequence_in(heap.front())) pop_earliest(heap);
  return !heap.empty();
}

}  // namespace launchsim
