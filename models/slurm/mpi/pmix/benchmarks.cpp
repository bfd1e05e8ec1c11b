#include "models/slurm/mpi/pmix/benchmarks.h"

#include <utility>

namespace launchsim::slurm::pmixp {
namespace {

constexpr std::uint32_t warm_up_share = 10;

}  // namespace

void Benchmarks::run(Callback done) {
  done_ = std::move(done);
  const auto& range = step_.settings.ping_pong;
  if (!range || range->low > range->high || step_.layout().node_count() < 2 || node_ > 1) return start_collectives();
  if (node_ == 1) return;
  begin(*range);
  send_ping();
}

void Benchmarks::begin(const BenchmarkRange& range) {
  range_ = range;
  power_ = range.low;
}

std::uint32_t Benchmarks::repetitions() const {
  return power_ >= range_.large ? range_.large_repetitions : range_.small_repetitions;
}

void Benchmarks::end_size(Bytes size) {
  for (const auto& [table, tally] : std::exchange(tallies_, {})) {
    if (node_ == 0) os_.record(fact::Measured{table, size, tally.repetitions, tally.total / tally.repetitions});
  }
  repetition_ = 0;
  ++power_;
}

void Benchmarks::send_ping() {
  const bool last = power_ == range_.high && repetition_ + 1 == repetitions() + repetitions() / warm_up_share;
  began_ = os_.now();
  if (!step_.settings.ping_from_same_thread) os_.busy(local_hop);
  transport_.send(1, Ping{Bytes{1} << power_, last});
}

void Benchmarks::on_ping(Ping ping) {
  if (node_ == 1) {
    transport_.send(0, ping);
  } else {
    const std::uint32_t warm_up = repetitions() / warm_up_share;
    if (repetition_++ >= warm_up) tallies_["ping_pong"].add(os_.now() - began_);
    if (repetition_ == warm_up + repetitions()) end_size(ping.data);
    if (!ping.last) send_ping();
  }
  if (ping.last) start_collectives();
}

void Benchmarks::start_collectives() {
  const auto& range = step_.settings.collective_benchmark;
  if (!range || range->low > range->high) return done_();
  begin(*range);
  if (step_.settings.fence_barrier) range_.high = range_.low;
  enter_collective();
}

// With no algorithm configured, repetitions alternate between the tree and the ring.
void Benchmarks::enter_collective() {
  const fence::Algorithm& algorithm = collectives_.choose(repetition_ % 2 == 1);
  const Bytes size = step_.settings.fence_barrier ? 0 : Bytes{1} << power_;
  began_ = os_.now();
  collectives_.contribute(algorithm, {size, 1}, [this, &algorithm, size](pmix::Status status, fence::Blob /*all*/) {
    if (status != pmix::Status::success) return done_();
    tallies_[algorithm.name].add(os_.now() - began_);
    if (++repetition_ == repetitions()) end_size(size);
    power_ <= range_.high ? enter_collective() : done_();
  });
}

}  // namespace launchsim::slurm::pmixp
