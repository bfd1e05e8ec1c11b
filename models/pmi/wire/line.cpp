#include "models/pmi/wire/line.h"

#include <algorithm>
#include <charconv>

namespace launchsim::pmi {

Line::Line(Dialect dialect, std::string_view body) : unread_(body) {
  const bool block = dialect.version == Version::pmi1 && body.starts_with(block_start);
  if (block && body.ends_with(block_end)) unread_.remove_suffix(block_end.size());
  if (!block && !body.starts_with("cmd=")) return;
  unread_.remove_prefix(block ? block_start.size() : 4);
  if (std::string_view command; take_value(dialect, block, command)) command_ = command;

  while (command_ && !unread_.empty()) {
    const std::string_view before = unread_;
    const std::size_t equals = before.find('=');
    if (equals == std::string_view::npos) return;
    unread_.remove_prefix(equals + 1);
    Pair& pair = pairs_.emplace_back();
    pair.name = {before.data(), equals};
    if (take_value(dialect, block, pair.value)) continue;
    pairs_.pop_back();
    unread_ = before;
    return;
  }
}

inline bool Line::take_value(Dialect dialect, bool block, std::string_view& value) {
  std::size_t end = unread_.find(dialect.version == Version::pmi2 ? ';' : '\n');
  if (dialect.version == Version::pmi1 && !block) end = std::min(end, unread_.substr(0, end).find(' '));
  if (end == std::string_view::npos) return false;
  if (dialect.version == Version::pmi2 && dialect.doubles_semicolons && unread_.substr(end).starts_with(";;")) {
    return take_escaped_value(value);
  }
  value = {unread_.data(), end};
  unread_.remove_prefix(end + 1);
  return true;
}

bool Line::take_escaped_value(std::string_view& value) {
  // Room for all that is left, so that earlier views stay valid.
  if (unescaped_.empty()) unescaped_.reserve(unread_.size());
  const std::size_t start = unescaped_.size();
  for (std::size_t i = 0; i < unread_.size(); ++i) {
    if (unread_[i] == ';' && (++i == unread_.size() || unread_[i] != ';')) {
      unread_.remove_prefix(i);
      value = std::string_view(unescaped_).substr(start);
      return true;
    }
    unescaped_ += unread_[i];
  }
  return false;
}

Field Line::find(std::string_view name) const {
  for (const Pair& pair : pairs_) {
    if (pair.name == name) return pair.value;
  }
  return std::nullopt;
}

LineWriter::LineWriter(Dialect dialect, std::string_view command, std::size_t size_hint) : dialect_(dialect) {
  text_.reserve(size_hint);
  if (dialect.version == Version::pmi2) {
    text_.append("      cmd=").append(command).push_back(';');
  } else {
    text_.append("cmd=").append(command);
  }
}

LineWriter LineWriter::block(std::string_view command) {
  LineWriter writer;
  writer.block_ = true;
  writer.text_.append(block_start).append(command);
  return writer;
}

LineWriter& LineWriter::add(std::string_view name, std::string_view value) {
  if (dialect_.version == Version::pmi1) text_.push_back(block_ ? '\n' : ' ');
  text_.append(name).push_back('=');
  if (dialect_.version == Version::pmi1) {
    text_.append(value);
    return *this;
  }
  for (std::size_t at = 0; dialect_.doubles_semicolons && (at = value.find(';')) != std::string_view::npos;) {
    text_.append(value.substr(0, at + 1)).push_back(';');
    value.remove_prefix(at + 1);
  }
  text_.append(value).push_back(';');
  return *this;
}

std::string LineWriter::finish() {
  if (dialect_.version == Version::pmi2) {
    // Only a reply that echoes a request of nearly a megabyte can outgrow the prefix.
    text_.resize(std::min<std::size_t>(text_.size(), 999'999 + length_digits));
    std::to_chars(text_.data(), text_.data() + length_digits, text_.size() - length_digits);
  } else {
    text_.push_back('\n');
    if (block_) text_.append(block_end);
  }
  return std::move(text_);
}

}  // namespace launchsim::pmi
