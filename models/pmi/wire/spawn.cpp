#include "models/pmi/wire/spawn.h"

#include <map>

#include "models/core/text.h"

namespace launchsim::pmi {
namespace {

constexpr std::uint32_t most_spawn_commands = 4096;

// How a version names a counted list of pairs.
struct ListNames {
  std::string_view count;
  std::string_view key;
  std::string_view value;
};

constexpr ListNames block_preputs{"preput_num", "preput_key_", "preput_val_"};
constexpr ListNames block_info{"info_num", "info_key_", "info_val_"};
constexpr ListNames frame_preputs{"preputcount", "ppkey", "ppval"};
constexpr ListNames frame_info{"infokeycount", "infokey", "infoval"};

std::string numbered(std::string_view name, std::size_t index) { return std::string(name) + std::to_string(index); }

void write_list(LineWriter& writer, const ListNames& names, const Entries& entries) {
  writer.add(names.count, std::to_string(entries.size()));
  for (std::size_t i = 0; i < entries.size(); ++i) {
    writer.add(numbered(names.key, i), entries[i].first).add(numbered(names.value, i), entries[i].second);
  }
}

std::string encode_blocks(const SpawnRequest& request) {
  std::string text;
  std::size_t written = 0;
  for (const SpawnCommand& command : request.commands) {
    LineWriter writer = LineWriter::block("spawn");
    writer.add("nprocs", std::to_string(command.ranks)).add("execname", command.program);
    writer.add("totspawns", std::to_string(request.commands.size())).add("spawnssofar", std::to_string(++written));
    for (std::size_t i = 0; i < command.arguments.size(); ++i) writer.add(numbered("arg", i + 1), command.arguments[i]);
    writer.add("argcnt", std::to_string(command.arguments.size()));
    write_list(writer, block_preputs, request.preputs);
    write_list(writer, block_info, command.info);
    text += writer.finish();
  }
  return text;
}

std::string encode_frame(const SpawnRequest& request) {
  LineWriter writer({Version::pmi2}, "spawn");
  writer.add("ncmds", std::to_string(request.commands.size()));
  write_list(writer, frame_preputs, request.preputs);
  for (const SpawnCommand& command : request.commands) {
    writer.add("subcmd", command.program).add("maxprocs", std::to_string(command.ranks));
    writer.add("argc", std::to_string(command.arguments.size()));
    for (std::size_t i = 0; i < command.arguments.size(); ++i) writer.add(numbered("argv", i), command.arguments[i]);
    write_list(writer, frame_info, command.info);
  }
  return writer.finish();
}

// Hands out a line's pairs: by name in PMI-1, and strictly in order in PMI-2. One miss spoils the whole reading.
class SpawnReader {
 public:
  SpawnReader(Version version, const Line& line) : in_order_(version == Version::pmi2) {
    for (const Line::Pair& pair : line.pairs()) {
      if (!in_order_) by_name_.emplace(pair.name, pair.value);
      if (in_order_ && pair.name != "thrid") pairs_.push_back(pair);
    }
  }

  bool good() const { return good_; }
  bool offers(std::string_view name) const {
    return in_order_ ? next_ < pairs_.size() && pairs_[next_].name == name : by_name_.contains(name);
  }
  std::string text(std::string_view name) {
    good_ &= offers(name);
    if (!good_) return {};
    return std::string(in_order_ ? pairs_[next_++].value : by_name_.at(name));
  }
  std::uint32_t count(std::string_view name) {
    const auto number = parse_integer<std::uint32_t>(text(name));
    good_ &= number.has_value();
    return number.value_or(0);
  }
  std::vector<std::string> arguments(std::string_view count_name, std::string_view name, std::size_t first) {
    std::vector<std::string> all;
    for (std::size_t i = 0, n = count(count_name); good_ && i < n; ++i) all.push_back(text(numbered(name, first + i)));
    return all;
  }
  Entries list(const ListNames& names) {
    Entries all;
    for (std::size_t i = 0, n = count(names.count); good_ && i < n; ++i) {
      std::string name = text(numbered(names.key, i));
      all.emplace_back(std::move(name), text(numbered(names.value, i)));
    }
    return all;
  }
  Entries optional_list(const ListNames& names) { return offers(names.count) ? list(names) : Entries(); }

 private:
  bool in_order_;
  bool good_ = true;
  std::vector<Line::Pair> pairs_;
  std::size_t next_ = 0;
  std::map<std::string_view, std::string_view> by_name_;
};

SpawnReading decode_block(SpawnReader& reader, SpawnRequest& request) {
  const std::uint32_t total = reader.count("totspawns");
  const std::uint32_t position = reader.count("spawnssofar");
  if (position == 1) request = {{}, reader.optional_list(block_preputs)};
  request.commands.push_back({reader.text("execname"), reader.count("nprocs"), reader.arguments("argcnt", "arg", 1),
                              reader.optional_list(block_info)});
  if (!reader.good() || position != request.commands.size() || position > total || total > most_spawn_commands) {
    return SpawnReading::invalid;
  }
  return position == total ? SpawnReading::whole : SpawnReading::partial;
}

SpawnReading decode_frame(SpawnReader& reader, SpawnRequest& request) {
  const std::uint32_t total = reader.count("ncmds");
  request.preputs = reader.list(frame_preputs);
  while (reader.good() && request.commands.size() < total) {
    request.commands.push_back({reader.text("subcmd"), reader.count("maxprocs"), reader.arguments("argc", "argv", 0),
                                reader.optional_list(frame_info)});
  }
  return reader.good() && total > 0 ? SpawnReading::whole : SpawnReading::invalid;
}

}  // namespace

std::string encode(Version version, const SpawnRequest& request) {
  return version == Version::pmi1 ? encode_blocks(request) : encode_frame(request);
}

SpawnReading decode_spawn(Version version, const Line& line, SpawnRequest& request) {
  SpawnReader reader(version, line);
  return version == Version::pmi1 ? decode_block(reader, request) : decode_frame(reader, request);
}

}  // namespace launchsim::pmi
