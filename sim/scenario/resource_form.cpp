#include "sim/scenario/resource_form.h"

#include <memory>

#include <nlohmann/json.hpp>

#include "sim/formats/hostlist.h"

namespace launchsim {
namespace {

enum class KeyType : std::uint8_t { text, flag, count, amount, allocator, launcher };
enum class KeyScope : std::uint8_t { node, group };

struct ResourceKey {
  std::string_view name;
  KeyType type;
  KeyScope scope;
  const char* help;
  std::int64_t most = max_hosts;
};

constexpr ResourceKey resource_key_table[] = {
    {"orte-rds-name", KeyType::text, KeyScope::group, "The resource's name."},
    {"orte-rds-type", KeyType::text, KeyScope::group, "Such as `cluster`."},
    {rds::front_end, KeyType::text, KeyScope::group, "The host that commands run on, in place of `login`."},
    {"orte-rds-fe-tmpdir", KeyType::text, KeyScope::group, "The front end's temporary directory."},
    {rds::front_end_ssh, KeyType::flag, KeyScope::group, "If false, the front end refuses ssh."},
    {rds::nodes, KeyType::count, KeyScope::group, "Checked against the nodes that are named."},
    {rds::cpus, KeyType::count, KeyScope::node, "The same as `cpus`.", most_cpus_of_a_node},
    {"orte-rds-arch-cpu-type", KeyType::text, KeyScope::node, "Descriptive."},
    {"orte-rds-arch-cpu-vendor", KeyType::text, KeyScope::node, "Descriptive."},
    {rds::cpu_speed, KeyType::amount, KeyScope::node, "In MHz. Costs hold at 2,600, and scale inversely."},
    {rds::memory, KeyType::amount, KeyScope::node, "In GiB; the same as `memory`."},
    {"orte-rds-arch-node-cache", KeyType::amount, KeyScope::node, "In MB. Descriptive."},
    {"orte-rds-arch-interconnect-type", KeyType::text, KeyScope::node, "Descriptive."},
    {rds::rails, KeyType::count, KeyScope::node, "Multiplies the bandwidth of a node's link.", 1024},
    {"orte-rds-arch-interconnect-sw", KeyType::text, KeyScope::node, "Descriptive."},
    {"orte-rds-arch-interconnect-sw-version", KeyType::text, KeyScope::node, "Descriptive."},
    {rds::bandwidth, KeyType::amount, KeyScope::node, "Of one rail, in Mbit/s, in place of the network's `bandwidth`.",
     1'000'000'000},
    {"orte-rds-os-type", KeyType::text, KeyScope::node, "Descriptive."},
    {"orte-rds-os-vendor", KeyType::text, KeyScope::node, "Descriptive."},
    {"orte-rds-os-version", KeyType::text, KeyScope::node, "Descriptive."},
    {rds::racks, KeyType::count, KeyScope::group, "How many racks the nodes stand in."},
    {rds::nodes_per_rack, KeyType::count, KeyScope::group, "How many nodes a rack holds."},
    {"orte-rds-fs-type", KeyType::text, KeyScope::node, "Descriptive."},
    {"orte-rds-fs-home", KeyType::text, KeyScope::node, "Descriptive."},
    {"orte-rds-fs-scratch-dir", KeyType::text, KeyScope::node, "Descriptive."},
    {"orte-rds-fs-scratch-size", KeyType::text, KeyScope::node, "Descriptive."},
    {rds::file_servers, KeyType::count, KeyScope::group, "How many file servers the nodes load programs from."},
    {rds::nodes_per_file_server, KeyType::count, KeyScope::group, "How many nodes share a file server."},
    {"orte-rds-fs-give-dir", KeyType::text, KeyScope::node, "Descriptive."},
    {rds::allocator, KeyType::allocator, KeyScope::node, "Who hands the nodes out. By default, either."},
    {rds::launcher, KeyType::launcher, KeyScope::node,
     "How mpirun starts daemons there. By default, Slurm inside a job and else ssh."},
    {rds::sequence, KeyType::count, KeyScope::node, "Nodes with lower numbers are used first. By default 1."},
    {rds::procs_per_cpu, KeyType::count, KeyScope::node, "The most ranks that a CPU may be given.", 10'000},
    {rds::procs_per_node, KeyType::count, KeyScope::node, "The most ranks that a node may be given."},
};

Form word_form(const ResourceKey& key, Resource& into, const std::vector<std::string_view>& words) {
  return form::choice(key.name, words,
                      [&into, &key, words](std::size_t i) { into.keys[key.name] = std::string(words[i]); });
}

// A key that is absent has no value, so the schema shows no default.
Form without_default(const Form& inner) {
  return {inner.read, [describe = inner.describe](Json& schema) {
            describe(schema);
            schema.erase("default");
          }};
}

template <class Type, class MakeForm>
Form value_form(const ResourceKey& key, Resource& into, MakeForm make_form) {
  const auto value = std::make_shared<Type>();
  return without_default(
      form::then(make_form(*value), [&into, &key, value](const Value&) { into.keys[key.name] = *value; }));
}

Form key_form(const ResourceKey& key, Resource& into) {
  switch (key.type) {
    case KeyType::text:
      return form::parsed([&into, &key](const Value& value) { into.keys[key.name] = value.text; });
    case KeyType::flag:
      return value_form<bool>(key, into, [](bool& value) { return form::flag(value); });
    case KeyType::count:
      return value_form<std::int64_t>(key, into,
                                      [&](std::int64_t& value) { return form::integer(value, 1, key.most); });
    case KeyType::amount:
      return value_form<double>(
          key, into, [&](double& value) { return form::number(value, 0.001, static_cast<double>(key.most)); });
    case KeyType::allocator:
      return word_form(key, into, {"hostfile", "slurm"});
    case KeyType::launcher:
      return word_form(key, into, {"rsh", "ssh", "slurm"});
  }
  throw Defect("a resource key has no type");
}

std::vector<Field> key_fields(Resource& into, KeyScope widest) {
  std::vector<Field> fields;
  for (const ResourceKey& key : resource_key_table) {
    if (key.scope <= widest) fields.push_back({key.name, key.help, key_form(key, into)});
  }
  return fields;
}

}  // namespace

Form resource_form(WrittenResource& into) {
  const auto custom_form = [&into](const PlacedText& names) {
    return form::object(
        key_fields(into.custom.emplace_back(WrittenResource::CustomNodes{names}).resource, KeyScope::node));
  };
  std::vector<Field> fields = key_fields(into.resource, KeyScope::group);
  fields.push_back({rds::custom_node, "Host lists to the keys in which those nodes differ.", form::map(custom_form)});
  return form::then(form::object(std::move(fields)), [&into](const Value& value) { into.place = value.place; });
}

std::vector<std::string_view> resource_keys() {
  std::vector<std::string_view> names{rds::custom_node};
  for (const ResourceKey& key : resource_key_table) names.push_back(key.name);
  return names;
}

}  // namespace launchsim
