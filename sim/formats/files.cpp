#include "sim/formats/files.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <cstring>
#include <memory>
#include <utility>

#include <fmt/core.h>
#include <unistd.h>

#include "models/core/text.h"

namespace launchsim {
namespace {

// A fixed table, so that a signal handler can read it. A forked child inherits it, but not the files.
struct Draft {
  std::atomic<const char*> path;
  pid_t owner;
};
std::array<Draft, 16> drafts{};

void replace_draft(const char* listed, const char* path) {
  auto* const found = std::ranges::find_if(drafts, [listed](const Draft& draft) { return draft.path == listed; });
  if (found == drafts.end()) return;
  found->owner = getpid();
  found->path = path;
}

}  // namespace

void remove_drafts() {
  for (const Draft& draft : drafts) {
    if (draft.path != nullptr && draft.owner == getpid()) unlink(draft.path);
  }
}

std::string read_text_file(const std::filesystem::path& path, Bytes limit) {
  const auto refuse = [&](std::string_view why) {
    return InputError(fmt::format("cannot read {}: {}", path.string(), why));
  };
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream(std::fopen(path.c_str(), "rbe"), std::fclose);
  if (!stream) throw refuse(std::strerror(errno));
  std::string text;
  std::array<char, 8192> block{};
  while (const std::size_t count = std::fread(block.data(), 1, block.size(), stream.get())) {
    text.append(block.data(), count);
    if (text.size() > limit) throw refuse(fmt::format("it is larger than the limit of {} MiB", limit >> 20));
  }
  if (std::ferror(stream.get()) != 0) throw refuse(std::strerror(errno));
  if (text.find('\0') != std::string::npos) throw refuse("it is UTF-16 or binary; save it as UTF-8 text");
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (text.starts_with(byte_order_mark)) text.erase(0, byte_order_mark.size());
  for (std::size_t at = 0; (at = text.find('\r', at)) != std::string::npos; ++at) {
    if (text[at + 1] != '\n') text[at] = '\n';
  }
  return text;
}

std::vector<PlacedText> read_lines(const std::filesystem::path& path) {
  const std::string text = read_text_file(path);
  constexpr std::ptrdiff_t most_lines = 3'000'000;
  if (std::ranges::count(text, '\n') > most_lines) {
    throw InputError(fmt::format("cannot read {}: it has more than {} lines", path.string(), most_lines));
  }
  std::vector<PlacedText> lines;
  for (std::string_view line : split(text, '\n')) {
    if (line.ends_with('\r')) line.remove_suffix(1);
    lines.push_back({std::string(line), {path.string(), lines.size() + 1, {}}});
  }
  if (lines.back().text.empty()) lines.pop_back();
  return lines;
}

OutputFile::OutputFile(std::filesystem::path path) : path_(std::move(path)) {
  std::error_code absent;
  const auto status = std::filesystem::status(path_, absent);
  const bool regular = std::filesystem::is_regular_file(status);
  if (regular && std::filesystem::is_symlink(path_)) path_ = std::filesystem::canonical(path_);
  if (regular || absent) draft_ = fmt::format("{}.{}.part", path_.string(), getpid());
  stream_ = draft_.empty() ? std::fopen(path_.c_str(), "wbe") : std::fopen(draft_.c_str(), "wbxe");
  check(stream_ != nullptr);
  if (!draft_.empty()) replace_draft(nullptr, draft_.c_str());
}

OutputFile::~OutputFile() {
  if (stream_ != nullptr) std::fclose(stream_);
  if (!draft_.empty()) std::remove(draft_.c_str());
  replace_draft(draft_.c_str(), nullptr);
}

void OutputFile::write(std::string_view bytes) {
  check(std::fwrite(bytes.data(), 1, bytes.size(), stream_) == bytes.size());
}

void OutputFile::commit() {
  check(std::fclose(std::exchange(stream_, nullptr)) == 0);
  if (!draft_.empty()) check(std::rename(draft_.c_str(), path_.c_str()) == 0);
  replace_draft(draft_.c_str(), nullptr);
  draft_.clear();
}

void OutputFile::check(bool succeeded) const {
  if (!succeeded) throw PlacedError(fmt::format("cannot write {}: {}", path_.string(), std::strerror(errno)));
}

void write_file(const std::filesystem::path& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

void require_writable(const std::filesystem::path& path) {
  if (std::error_code absent; !std::filesystem::is_other(path, absent)) const OutputFile trial(path);
}

}  // namespace launchsim
