// What a PMIx client and its server tell each other. Every call gets one answer. Views are of a program's steps.
#pragma once

#include <array>
#include <variant>

#include "models/core/message.h"
#include "models/pmi/pmix/server.h"
#include "models/pmi/rank_run.h"

namespace launchsim::pmix {
namespace call {

struct Init {};
struct Commit {
  std::string_view key;
  Bytes size;
};
struct Collective {
  Fence::Kind kind;
  bool collect;
  NamespacePtr group;  // for connect and disconnect, the spawned one
};
struct Get {
  std::string_view key;
  pmi::RankRun ranks;
};
struct Abort {
  int status;
};
struct Spawn {
  std::string_view program;
  Rank ranks;
};
struct Finalize {};

}  // namespace call

struct Call final : Payload {
  using Body =
      std::variant<call::Init, call::Commit, call::Collective, call::Get, call::Abort, call::Spawn, call::Finalize>;

  explicit Call(Body what) : body(std::move(what)) {}
  std::string_view name() const override {
    static constexpr std::array<std::string_view, 7> names = {"PMIx_Init",  "PMIx_Commit", "PMIx_Fence",   "PMIx_Get",
                                                              "PMIx_Abort", "PMIx_Spawn",  "PMIx_Finalize"};
    return names.at(body.index());
  }
  Bytes size() const override { return 0; }

  Body body;
};

struct Answer final : Payload {
  explicit Answer(Status result, NamespacePtr named = nullptr, std::uint32_t round = 0)
      : status(result), group(std::move(named)), collected(round) {}
  std::string_view name() const override { return name_of(status); }
  Bytes size() const override { return 0; }

  Status status;
  NamespacePtr group;       // the client's own after init, and the child after spawn
  std::uint32_t collected;  // after a collective, the last round whose data the node has in full
};

}  // namespace launchsim::pmix
