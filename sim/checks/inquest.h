// /findings: what the models record, what the detectors see, and how things stand when the run stops.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "sim/checks/detector.h"
#include "sim/checks/endings.h"

namespace launchsim {

class Inquest final : public Observer {
 public:
  // A run that is not `bounded` by `until` is stopped if it never settles.
  Inquest(World& world, const Catalog& catalog, bool bounded);
  void observe(const Event& event) override;
  bool needs_reads() const override { return false; }

  // When the run stops, once the rest of the result is written. `commands` has each command's process, in the order of
  // their ids; none if it never started.
  void inspect(std::span<const ProcessId> commands, Json& result);
  // When the world has shown whether anything more would happen.
  void conclude(const Ending& ending, Json& result);

 private:
  FindingList findings_;
  Endings endings_;
  std::vector<std::unique_ptr<Detector>> detectors_;
};

}  // namespace launchsim
