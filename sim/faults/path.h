// What the faults of the network share: which traffic they strike, and for how long.
#pragma once

#include <unordered_map>

#include "sim/faults/targets.h"
#include "sim/world/random.h"

namespace launchsim::faults {

// The traffic between `hosts` and `peers`.
class Path {
 public:
  enum class Others : std::uint8_t { all, the_rest };

  // `others` is who the peers are if none are given.
  explicit Path(Others others = Others::all) : others_(others) {}
  std::vector<Field> fields(const Nameable& names);

  bool covers(HostId from, HostId to) const;
  const HostChoice& hosts() const { return hosts_; }
  bool has_peers() const { return peers_.given(); }

 private:
  enum class Direction : std::uint8_t { both, out, in };

  bool joins(HostId own, HostId peer) const;

  Others others_;
  HostChoice hosts_;
  HostChoice peers_;
  Direction direction_ = Direction::both;
};

class PathInterference : public Interference {
 public:
  explicit PathInterference(const Path& path) : path_(path) {}
  bool covers(HostId from, HostId to) const final { return path_.covers(from, to); }

 protected:
  const Path& path() const { return path_; }

 private:
  const Path& path_;
};

// A fault that fires at once and interferes with a path, for its duration.
class PathFault : public Fault {
 public:
  explicit PathFault(Path::Others others = Path::Others::all) : path_(others) {}
  std::vector<Field> fields(const Nameable& names) final;
  void apply(const Stage& stage) const final;

 protected:
  virtual std::vector<Field> own_fields() { return {}; }
  virtual std::shared_ptr<Interference> interference(const Stage& stage) const = 0;
  const Path& path() const { return path_; }

 private:
  Path path_;
  Lasting lasting_;
};

// A random stream for each pair of hosts, so that other traffic changes no draw.
class FrameDraws {
 public:
  explicit FrameDraws(const Stage& stage) : world_(stage.world), fault_(stage.name) {}
  double next(const Frame& frame);

 private:
  const World& world_;
  std::string_view fault_;
  std::unordered_map<std::uint64_t, RandomStream> streams_;  // by the two hosts
};

}  // namespace launchsim::faults
