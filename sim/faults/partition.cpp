#include "sim/faults/kinds.h"
#include "sim/faults/path.h"

namespace launchsim::faults {
namespace {

class Partition final : public PathFault {
 public:
  Partition() : PathFault(Path::Others::the_rest) {}

 private:
  struct Wall final : PathInterference {
    using PathInterference::PathInterference;
    bool blocks() const override { return true; }
    bool is_split() const override { return !path().has_peers(); }
  };

  std::shared_ptr<Interference> interference(const Stage& /*stage*/) const override {
    return std::make_shared<Wall>(path());
  }
};

}  // namespace

FaultKind partition_kind() {
  return {"partition", "Frames between two sets of hosts are silently dropped; with `direction`, only one way.",
          [] { return std::make_unique<Partition>(); }};
}

}  // namespace launchsim::faults
