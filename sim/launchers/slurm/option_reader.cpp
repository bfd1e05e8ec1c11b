#include "sim/launchers/slurm/option_reader.h"

#include <algorithm>

#include <fmt/core.h>
#include <getopt.h>

#include "models/core/text.h"

namespace launchsim::slurm {
namespace {

constexpr int first_long_code = 256;

std::string long_name(std::string_view spelling) {
  return std::string(spelling.substr(0, spelling.find_first_of(",=?")));
}

// The tables that getopt_long reads.
struct GetoptTables {
  GetoptTables(const std::vector<Option>& options, bool stop_at_word) : letters(stop_at_word ? "+:" : ":") {
    for (const Option& option : options) names.push_back(long_name(option.spelling));
    for (std::size_t i = 0; i < options.size(); ++i) {
      const std::string& spelling = options[i].spelling;
      const int takes = spelling.ends_with('=')   ? required_argument
                        : spelling.ends_with('?') ? optional_argument
                                                  : no_argument;
      const std::size_t comma = spelling.find(',');
      const int code = comma == std::string::npos ? first_long_code + static_cast<int>(i) : spelling[comma + 1];
      entries.push_back({names[i].c_str(), takes, nullptr, code});
      if (code < first_long_code) letters += static_cast<char>(code) + std::string(takes, ':');
    }
    entries.push_back({});
  }

  std::vector<std::string> names;
  std::vector<::option> entries;
  std::string letters;
};

}  // namespace

void OptionReader::add(std::string spelling, std::function<void(const std::string&)> apply) {
  options_.push_back({std::move(spelling), std::move(apply)});
}

void OptionReader::add_flag(std::string spelling, bool& into) {
  add(std::move(spelling), [&into](const std::string&) { into = true; });
}

void OptionReader::ignore(std::string_view spellings) {
  for (const std::string_view spelling : split(spellings, ' ')) {
    add(std::string(spelling), [this, spelling](const std::string&) {
      catalog_.ignore(fmt::format("{} --{}", command_, long_name(spelling)));
    });
  }
}

void OptionReader::refuse(std::string_view spellings) {
  for (const std::string_view spelling : split(spellings, ' ')) {
    add(std::string(spelling),
        [](const std::string&) { throw InputError("it would change the outcome, and is not modelled"); });
  }
}

std::vector<std::string> OptionReader::read(std::span<const std::string> words, bool stop_at_word) const {
  const GetoptTables tables(options_, stop_at_word);
  std::vector<std::string> storage{command_};
  storage.insert(storage.end(), words.begin(), words.end());
  std::vector<char*> argv;
  argv.reserve(storage.size());
  for (std::string& word : storage) argv.push_back(word.data());
  const int argc = static_cast<int>(argv.size());

  // Options are applied afterwards, since applying one may read another line.
  std::vector<std::pair<std::size_t, std::string>> found;
  optind = 0;
  for (int code = 0;
       (code = getopt_long(argc, argv.data(), tables.letters.c_str(), tables.entries.data(), nullptr)) != -1;) {
    if (code == ':') throw InputError(fmt::format("{} {} needs a value", command_, argv[optind - 1]));
    if (code == '?') {
      const std::string_view word = argv[optind - 1];
      if (!word.starts_with("--"))
        throw InputError(fmt::format("unknown {} option '-{}'", command_, static_cast<char>(optopt)));
      if (optopt != 0) throw InputError(fmt::format("{} {} takes no value", command_, long_name(word)));
      const std::vector<std::string_view> names(tables.names.begin(), tables.names.end());
      throw InputError(unknown_name(command_ + " option", long_name(word.substr(2)), names));
    }
    const auto entry = std::ranges::find(tables.entries, code, &::option::val);
    found.emplace_back(entry - tables.entries.begin(), optarg != nullptr ? optarg : "");
  }
  std::vector<std::string> rest(argv.begin() + optind, argv.end());

  for (const auto& [index, value] : found) {
    try {
      options_[index].apply(value);
    } catch (const InputError& error) {
      throw InputError(fmt::format("{} --{}: {}", command_, tables.names[index], error.what()));
    }
  }
  return rest;
}

std::uint32_t parse_count(std::string_view text, std::uint32_t least) {
  constexpr std::uint32_t most = 1'000'000'000;
  const auto count = parse_integer<std::uint32_t>(text);
  if (!count || *count < least || *count > most) {
    throw InputError(fmt::format("expected a whole number from {} to {}, but found '{}'", least, most, text));
  }
  return *count;
}

}  // namespace launchsim::slurm
