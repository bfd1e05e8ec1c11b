#include "models/rank/work.h"

#include "models/core/errors.h"
#include "models/core/quantity.h"

namespace launchsim::rank {
namespace {

Duration amount_of(const Step& step, const TaskGroup& group) {
  if (!step.from_workload) return step.duration;
  const auto found = group.environment.find(run_time_variable);
  if (found == group.environment.end()) throw InputError("'work $RUN_TIME' runs only in a workload's job");
  return parse_duration(found->second);
}

}  // namespace

// Each timer holds a copy.
class Checkpoints::Worker {
 public:
  void go_on(Duration reached) const {
    if (total - reached <= step.checkpoint_period) {
      os.after(total - reached, "work", [*this] { finish(); });
    } else {
      os.after(step.checkpoint_period + step.checkpoint_time, "work and checkpoint", [*this, reached] {
        write_part(reached + step.checkpoint_period);
        go_on(reached + step.checkpoint_period);
      });
    }
  }

  Checkpoints& files;
  Context& os;
  const TaskGroup& group;
  const Step& step;
  std::size_t ordinal;
  Duration total;
  Callback done;

 private:
  // Null once a later attempt has taken the files over.
  Series* series() const {
    const auto found = files.series_.find({group.job_id, ordinal});
    return found != files.series_.end() && found->second.attempt == group.attempt ? &found->second : nullptr;
  }

  void write_part(Duration reached) const {
    Series* mine = series();
    if (mine == nullptr || ++mine->parts[reached] < group.layout->rank_count()) return;
    mine->parts.erase(reached);
    mine->saved = reached;
    os.record(fact::Checkpointed{step.checkpoint_period, step.checkpoint_time});
  }

  void finish() const {
    Series* mine = series();
    if (mine != nullptr && ++mine->finished == group.layout->rank_count()) files.series_.erase({group.job_id, ordinal});
    done();
  }
};

void Checkpoints::work(Context& os, const TaskGroup& group, const Step& step, std::size_t ordinal, Callback done) {
  const Duration total = amount_of(step, group);
  if (total <= step.checkpoint_period) {
    os.after(total, "work", std::move(done));
    return;
  }
  Series& series = series_[{group.job_id, ordinal}];
  if (series.attempt < group.attempt) series = {group.attempt, series.saved};
  Worker{*this, os, group, step, ordinal, total, std::move(done)}.go_on(series.saved);
}

}  // namespace launchsim::rank
