#include "sim/study/journal.h"

#include <cerrno>
#include <cstring>
#include <map>
#include <utility>

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include "models/core/text.h"
#include "sim/formats/files.h"

namespace launchsim::study {
namespace {

std::string heading_of(const Records& records) {
  return fmt::format("# launchsim {} {} shard {}/{} of {} runs", records.title.kind, records.title.fingerprint,
                     records.shard.number, records.shard.count, records.title.runs);
}

std::optional<Shard> shard_in(std::string_view text) {
  const auto parts = split(text, '/');
  const Shard shard{parse_integer<std::size_t>(parts.front()).value_or(0),
                    parse_integer<std::size_t>(parts.back()).value_or(0)};
  const bool valid = parts.size() == 2 && shard.number >= 1 && shard.number <= shard.count && shard.count <= max_shards;
  return valid ? std::optional(shard) : std::nullopt;
}

}  // namespace

Shard parse_shard(std::string_view text) {
  if (const auto shard = shard_in(text)) return *shard;
  throw InputError(fmt::format("--shard takes I/N, with I from 1 to N and N up to {}", max_shards));
}

std::optional<Records> read_journal(const std::filesystem::path& path) {
  if (std::error_code absent; !std::filesystem::is_regular_file(path, absent)) return std::nullopt;
  const std::string text = read_text_file(path, max_trace_size);
  std::vector<std::string_view> lines = split(text, '\n');
  lines.pop_back();
  if (lines.size() < 2) return std::nullopt;
  const auto words = split(lines[0], ' ');
  const auto shard = words.size() == 9 ? shard_in(words[5]) : std::nullopt;
  if (!shard) return std::nullopt;
  Records records{{std::string(words[2]), std::string(words[3]), parse_integer<std::size_t>(words[7]).value_or(0),
                   std::string(lines[1])},
                  *shard,
                  {lines.begin() + 2, lines.end()}};
  if (heading_of(records) != lines[0] || records.lines.size() > shard->size(records.title.runs)) return std::nullopt;
  return records;
}

Records merge_journals(std::span<const std::string> paths) {
  std::map<std::size_t, Records> shards;
  for (const std::string& path : paths) {
    const Place place{.file = path};
    std::optional<Records> records = read_journal(path);
    if (!records) place.fail("this is not a file that --shard wrote");
    const Records& first = shards.empty() ? *records : shards.begin()->second;
    if (records->title != first.title || records->shard.count != first.shard.count) {
      place.fail(fmt::format("this belongs to another campaign than {}", paths.front()));
    }
    if (!records->complete()) {
      place.fail(fmt::format("this shard has {} of its {} runs; repeat its command to finish it", records->lines.size(),
                             records->shard.size(records->title.runs)));
    }
    const std::size_t number = records->shard.number;
    if (!shards.emplace(number, std::move(*records)).second) place.fail(fmt::format("shard {} is given twice", number));
  }
  Records merged{shards.begin()->second.title};
  const std::size_t count = shards.begin()->second.shard.count;
  for (std::size_t number = 1; number <= count; ++number) {
    if (!shards.contains(number)) throw InputError(fmt::format("shard {}/{} is missing", number, count));
  }
  for (std::size_t run = 0; run < merged.title.runs; ++run) {
    merged.lines.push_back(std::move(shards[run % count + 1].lines[run / count]));
  }
  return merged;
}

JournalWriter::JournalWriter(std::filesystem::path path)
    : path_(std::move(path)), file_(open(path_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666)) {
  check(file_ >= 0);
  struct flock whole {
    .l_type = F_WRLCK
  };
  // Some parallel file systems have no locks, and then any other error is given.
  if (fcntl(file_, F_OFD_SETLK, &whole) == 0 || (errno != EAGAIN && errno != EACCES)) return;
  close(file_);
  throw InputError(fmt::format("another process is writing {}", path_.string()));
}

JournalWriter::~JournalWriter() { close(file_); }

void JournalWriter::continue_from(const Records& records) {
  const std::string start = heading_of(records) + '\n' + records.title.preamble;
  std::size_t length = records.lines.empty() ? 0 : start.size() + 1;
  for (const std::string& line : records.lines) length += line.size() + 1;
  check(ftruncate(file_, static_cast<off_t>(length)) == 0);
  if (length == 0) append(start);
}

void JournalWriter::append(std::string_view line) {
  const std::string bytes = std::string(line) + '\n';
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t written = write(file_, bytes.data() + done, bytes.size() - done);
    check(written > 0);
    done += written;
  }
}

void JournalWriter::check(bool succeeded) const {
  if (!succeeded) throw InputError(fmt::format("cannot write {}: {}", path_.string(), std::strerror(errno)));
}

}  // namespace launchsim::study
