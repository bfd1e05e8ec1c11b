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

  // For list_fields.
  void kind(const char* name) { text("kind", name); }
  void text(const char* key, std::string_view value);
  void number(const char* key, std::int64_t value);
  void flag(const char* key, bool value);
  void host(const char* key, HostId value) { text(key, catalog_.hosts()[value].name); }

 private:
  void begin_member(const char* key);

  const Catalog& catalog_;
  OutputFile& file_;
  std::string line_;
};

}  // namespace launchsim
