#include "sim/formats/command_line.h"

#include <algorithm>
#include <cctype>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/core.h>

#include "models/core/errors.h"
#include "models/core/text.h"

namespace launchsim {
namespace {

constexpr std::string_view word_endings = " \t\r\n&|;<>";

char take_character(std::string_view& rest, const char* missing) {
  if (rest.empty()) throw InputError(missing);
  const char character = rest.front();
  rest.remove_prefix(1);
  return character;
}

void take_quoted(std::string_view& rest, char quote, std::string& word) {
  constexpr const char* unclosed = "a quote is not closed";
  for (char next = 0; (next = take_character(rest, unclosed)) != quote;) {
    const bool escapes = quote == '"' && next == '\\' && rest.substr(0, 1).find_first_of("\"\\$`") == 0;
    word += escapes ? take_character(rest, unclosed) : next;
  }
}

std::string take_word(std::string_view& rest) {
  std::string word;
  while (!rest.empty() && word_endings.find(rest.front()) == std::string_view::npos) {
    const char next = take_character(rest, "");
    if (next == '"' || next == '\'') {
      take_quoted(rest, next, word);
    } else {
      word += next == '\\' ? take_character(rest, "the line ends in a backslash") : next;
    }
  }
  return word;
}

// The NAME of a leading NAME=, or nothing.
std::string_view assigned_name(std::string_view rest) {
  const auto* end =
      std::find_if(rest.begin(), rest.end(), [](unsigned char c) { return !std::isalnum(c) && c != '_'; });
  if (end == rest.end() || *end != '=' || std::isdigit(static_cast<unsigned char>(rest.front()))) return {};
  return {rest.begin(), end};
}

std::string quoted_word(const std::string& word) {
  const auto plain = [](unsigned char c) {
    return std::isalnum(c) || std::string_view("_-+=:,./@").find(c) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, plain)) return word;
  // The name stays outside, so that an assignment remains one.
  const std::size_t name = assigned_name(word).empty() ? 0 : assigned_name(word).size() + 1;
  return fmt::format("{}'{}'", word.substr(0, name), boost::replace_all_copy(word.substr(name), "'", R"('\'')"));
}

}  // namespace

CommandLine split_command_line(std::string_view line) {
  CommandLine command;
  while (!(line = trimmed(line)).empty() && line.front() != '#') {
    if (command.background || line.substr(0, 1).find_first_of("|;<>") == 0) {
      throw InputError(fmt::format("'{}' is shell syntax that is not simulated; write one plain command a line",
                                   command.background ? '&' : line.front()));
    }
    if (line.front() == '&') {
      command.background = true;
      line.remove_prefix(1);
    } else if (const std::string name(command.argv.empty() ? assigned_name(line) : ""); !name.empty()) {
      line.remove_prefix(name.size() + 1);
      command.environment[name] = take_word(line);
    } else {
      command.argv.push_back(take_word(line));
    }
  }
  return command;
}

std::string join_command_line(const std::vector<std::string>& words) {
  std::string line;
  for (const std::string& word : words) line += (line.empty() ? "" : " ") + quoted_word(word);
  return line;
}

}  // namespace launchsim
