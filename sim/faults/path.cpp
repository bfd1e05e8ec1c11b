#include "sim/faults/path.h"

#include <fmt/core.h>

namespace launchsim::faults {

std::vector<Field> Path::fields(const Nameable& names) {
  const char* peers_help = others_ == Others::all ? "The other end of the traffic; by default, any host."
                                                  : "The other side; by default, every host that is not in `hosts`.";
  return {hosts_.field(names),
          {"peers", peers_help, hosts_form(names, peers_)},
          {"direction", "`both` by default, or only `out` of the hosts or `in` to them.",
           form::choice<Direction>("direction", direction_,
                                   {{"both", Direction::both}, {"out", Direction::out}, {"in", Direction::in}})}};
}

bool Path::joins(HostId own, HostId peer) const {
  if (!hosts_.contains(own)) return false;
  return peers_.given() ? peers_.contains(peer) : others_ == Others::all || !hosts_.contains(peer);
}

bool Path::covers(HostId from, HostId to) const {
  return (direction_ != Direction::in && joins(from, to)) || (direction_ != Direction::out && joins(to, from));
}

std::vector<Field> PathFault::fields(const Nameable& names) {
  std::vector<Field> all = path_.fields(names);
  for (Field& field : own_fields()) all.push_back(std::move(field));
  all.push_back(lasting_.field());
  return all;
}

void PathFault::apply(const Stage& stage) const {
  stage.fire();
  const std::shared_ptr<Interference> standing = interference(stage);
  stage.world.interfere(standing, path_.hosts().in(stage.world));
  lasting_.afterwards(stage, [&world = stage.world, standing] { world.stop_interfering(*standing); });
}

double FrameDraws::next(const Frame& frame) {
  const std::uint64_t pair = index_of(frame.from) << 32 | index_of(frame.to);
  auto stream = streams_.find(pair);
  if (stream == streams_.end()) {
    const auto& hosts = world_.cluster().hosts;
    const std::string name =
        fmt::format("{} {} {}", fault_, hosts[index_of(frame.from)].name, hosts[index_of(frame.to)].name);
    stream = streams_.emplace(pair, RandomStream(world_.seed(), name)).first;
  }
  return stream->second.next();
}

}  // namespace launchsim::faults
