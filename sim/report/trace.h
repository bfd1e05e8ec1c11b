// Writes each event as a line of JSON when it happens.
#pragma once

#include <string>

#include "models/core/event.h"
#include "sim/formats/files.h"
#include "sim/launchers/launcher.h"

namespace launchsim {

class TraceWriter final : public Observer {
 public:
  TraceWriter(const Catalog& catalog, OutputFile& file) : catalog_(catalog), file_(file) {}
  void observe(const Event& event) override;

 private:
  const Catalog& catalog_;
  OutputFile& file_;
  std::string line_;
};

}  // namespace launchsim
