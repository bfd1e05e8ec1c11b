// The resource description of Open MPI 1.2 (rds_types.h), for some nodes that are alike.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "models/core/ids.h"

namespace launchsim {

// The keys that act on a run, and those that can be worked out.
namespace rds {

inline constexpr std::string_view front_end = "orte-rds-fe-name";
inline constexpr std::string_view front_end_ssh = "orte-rds-fe-ssh";
inline constexpr std::string_view nodes = "orte-rds-arch-num-nodes";
inline constexpr std::string_view cpus = "orte-rds-arch-cpus-per-node";
inline constexpr std::string_view cpu_speed = "orte-rds-arch-cpu-speed";
inline constexpr std::string_view memory = "orte-rds-arch-mem-per-node";
inline constexpr std::string_view rails = "orte-rds-arch-interconnect-num-rails";
inline constexpr std::string_view bandwidth = "orte-rds-arch-interconnect-max-bw";
inline constexpr std::string_view custom_node = "orte-rds-arch-custom-node";
inline constexpr std::string_view racks = "orte-rds-comp-domains";
inline constexpr std::string_view nodes_per_rack = "orte-rds-comp-nodes-domain";
inline constexpr std::string_view file_servers = "orte-rds-fs-num-domains";
inline constexpr std::string_view nodes_per_file_server = "orte-rds-fs-nodes-per-domain";
inline constexpr std::string_view allocator = "orte-rds-allocator";
inline constexpr std::string_view launcher = "orte-rds-launcher";
inline constexpr std::string_view sequence = "orte-rds-allocate-sequence";
inline constexpr std::string_view procs_per_cpu = "orte-rds-max-procs-per-cpu";
inline constexpr std::string_view procs_per_node = "orte-rds-max-procs-per-node";

inline constexpr double bytes_per_gigabyte = 1 << 30;

}  // namespace rds

using ResourceValue = std::variant<bool, std::int64_t, double, std::string>;

struct Resource {
  std::map<std::string_view, ResourceValue> keys;
  std::vector<HostId> nodes;

  template <class Type>
  std::optional<Type> find(std::string_view key) const {
    const auto found = keys.find(key);
    return found == keys.end() ? std::nullopt : std::optional(std::get<Type>(found->second));
  }
  bool says(std::string_view key, std::string_view word) const { return find<std::string>(key) == word; }
};

struct Rack {
  std::string name;
  std::vector<HostId> nodes;
};

}  // namespace launchsim
