#include "sim/network/shape.h"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "models/core/errors.h"
#include "models/core/text.h"

namespace launchsim {
namespace {

constexpr double most_ports = 262'144;
constexpr double most_fat_tree_ports = 32'768;  // SimGrid wires a fat tree in quadratic time
constexpr double most_cables = 2'000'000;
constexpr std::size_t most_levels = 8;

struct ShapeSize {
  double ports;
  double cables;
};

double product(const std::vector<unsigned>& row) {
  double total = 1;
  for (const unsigned factor : row) total *= factor;
  return total;
}

bool has_rows(const Shape& shape, const std::vector<std::size_t>& lengths) {
  return std::ranges::equal(shape, lengths, {}, &std::vector<unsigned>::size);
}

ShapeSize fat_tree_size(const Shape& shape) {
  const std::size_t levels = shape[0][0];
  if (levels > most_levels || !has_rows(shape, {1, levels, levels, levels})) {
    throw InputError(R"(a fat tree's shape is "LEVELS;DOWN,...;UP,...;CABLES,...", such as "2;4,4;1,2;1,2")");
  }
  ShapeSize size{product(shape[1]), 0};
  double below = size.ports;
  for (std::size_t level = 0; level < levels; ++level) {
    size.cables += below * shape[2][level] * shape[3][level];
    below = below / shape[1][level] * shape[2][level];
  }
  return size;
}

ShapeSize dragonfly_size(const Shape& shape) {
  if (!has_rows(shape, {2, 2, 2, 1})) {
    throw InputError(
        R"(a dragonfly's shape is "GROUPS,CABLES;CHASSIS,CABLES;ROUTERS,CABLES;NODES", such as "3,4;4,3;5,1;2")");
  }
  // SimGrid reaches group N through the Nth router of a group's first chassis.
  if (shape[0][0] > shape[2][0]) throw InputError("a dragonfly has at most as many groups as routers in a chassis");
  const double routers = product({shape[0][0], shape[1][0], shape[2][0]});
  return {routers * shape[3][0], routers * (shape[3][0] + (shape[1][0] + shape[2][0]) / 2.0)};
}

ShapeSize torus_size(const Shape& shape) {
  if (shape.size() != 1 || shape[0].size() > most_levels || std::ranges::count(shape[0], 1U) != 0) {
    throw InputError(R"(a torus's shape is its sides, each at least 2, such as "4,4,8")");
  }
  return {product(shape[0]), product(shape[0]) * static_cast<double>(shape[0].size())};
}

// Returns the number of ports.
double check_shape(Topology topology, const Shape& shape) {
  const ShapeSize size = topology == Topology::fat_tree    ? fat_tree_size(shape)
                         : topology == Topology::dragonfly ? dragonfly_size(shape)
                                                           : torus_size(shape);
  const double limit = topology == Topology::fat_tree ? most_fat_tree_ports : most_ports;
  if (size.ports > limit || size.cables > most_cables) {
    throw InputError(fmt::format("this topology has at most {} ports and {} cables, and would need {} and {}", limit,
                                 most_cables, size.ports, std::ceil(size.cables)));
  }
  return size.ports;
}

}  // namespace

Shape parse_shape(Topology topology, std::string_view text, std::size_t nodes) {
  Shape shape;
  for (const std::string_view row : split(text, ';')) {
    shape.emplace_back();
    for (const std::string_view digits : split(row, ',')) {
      const unsigned number = parse_integer<std::uint16_t>(trimmed(digits)).value_or(0);
      if (number == 0) throw InputError(fmt::format("'{:.40}' is not a whole number from 1 to 65535", digits));
      shape.back().push_back(number);
    }
  }
  const double ports = check_shape(topology, shape);
  if (ports < static_cast<double>(nodes)) {
    throw InputError(fmt::format("this shape has {} ports, for {} nodes", ports, nodes));
  }
  return shape;
}

Shape shape_for(Topology topology, std::size_t ports) {
  const int dimensions = topology == Topology::dragonfly ? 4 : 3;
  unsigned side = 2;
  while (std::pow(side, dimensions) < static_cast<double>(ports)) ++side;
  const auto last = static_cast<unsigned>(std::ceil(static_cast<double>(ports) / std::pow(side, dimensions - 1)));
  Shape shape = topology == Topology::fat_tree    ? Shape{{3}, {side, side, last}, {1, side, side}, {1, 1, 1}}
                : topology == Topology::dragonfly ? Shape{{last, 1}, {side, 1}, {side, 1}, {side}}
                                                  : Shape{{side, side, std::max(last, 2U)}};
  check_shape(topology, shape);
  return shape;
}

void name_edge_switches(NetworkSpec& network, std::size_t hosts) {
  const bool fat_tree = network.topology == Topology::fat_tree;
  // A host with several uplinks, or on a torus, depends on no single switch.
  if (network.topology == Topology::torus || (fat_tree && network.shape[2][0] > 1)) return;
  const std::size_t hosts_each = fat_tree ? network.shape[1][0] : network.shape[3][0];
  const auto ports = static_cast<std::size_t>(check_shape(network.topology, network.shape));
  for (std::size_t host = 0; host < std::min(hosts, ports); ++host) {
    if (host % hosts_each == 0) {
      network.switches.push_back({fmt::format("{}{}", fat_tree ? "leaf" : "router", host / hosts_each)});
    }
    network.switch_of_host.push_back(static_cast<SwitchId>(host / hosts_each));
  }
}

}  // namespace launchsim
