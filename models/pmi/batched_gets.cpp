#include "models/pmi/batched_gets.h"

#include <algorithm>
#include <cmath>

namespace launchsim::pmi {
namespace {

// A server that is stopped is credited with one slice at most, which bounds the error.
constexpr double slices_per_run = 128;
constexpr double shortest_slice_ns = 1e6;

}  // namespace

void BatchedGets::start(ProcessId reader, const GetRun& run, bool all_found) {
  catch_up();
  client_time_ = run.client_time;
  readers_.emplace(served_ + run.count, Reader{reader, run.count, all_found});
  plan();
}

void BatchedGets::drop(ProcessId reader) {
  if (readers_.empty()) return;
  catch_up();
  std::erase_if(readers_, [reader](const auto& each) { return each.second.process == reader; });
  plan();
}

void BatchedGets::catch_up() {
  if (readers_.empty()) return;
  served_ += static_cast<double>(std::min(os_.now() - planned_at_, planned_for_).count()) / period_;
  while (!readers_.empty() && readers_.begin()->first < served_ + 0.5) {
    const Reader done = readers_.begin()->second;
    readers_.erase(readers_.begin());
    os_.tell(done.process, std::make_shared<GetRunDone>(done.all_found));
  }
}

void BatchedGets::plan() {
  os_.cancel(timer_);
  if (readers_.empty()) return;
  const double speed = os_.hardware(os_.host()).cpu_speed;
  const double service = static_cast<double>(request_cost_.count()) / speed;
  const double round_trip = service + static_cast<double>(client_time_.count()) / speed + 2.0 * local_hop.count();
  period_ = std::max(round_trip, service * static_cast<double>(readers_.size()));

  const auto& [finish, next] = *readers_.begin();
  const double slice = std::max(shortest_slice_ns, next.count * period_ / slices_per_run);
  planned_at_ = os_.now();
  planned_for_ = Duration(std::llround(std::min((finish - served_) * period_, slice)));
  timer_ = os_.after(planned_for_, "batched gets", [this] {
    catch_up();
    plan();
  });
}

}  // namespace launchsim::pmi
