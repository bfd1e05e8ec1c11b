#include "sim/study/fuzz/exhibit.h"

#include <algorithm>

#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <xxhash.h>

#include "sim/formats/files.h"
#include "sim/run/children.h"
#include "sim/study/fuzz/document.h"

namespace launchsim::study::fuzz {
namespace {

namespace fs = std::filesystem;

fs::path path_for(const Signature& failure, const fs::path& folder, const fs::path& input) {
  const std::uint64_t hash = XXH3_64bits(failure.cause.data(), failure.cause.size()) >> 32;
  const fs::path path = folder / fmt::format("{}-{:08x}.json", failure.kind, hash);
  std::error_code absent;
  return fs::equivalent(path, input, absent) ? fs::path(path).replace_extension("again.json") : path;
}

std::string pointer_to(std::string_view command, std::string_view key) {
  return (Json::json_pointer("/commands") / std::string(command) / std::string(key)).to_string();
}

Value expectations_of(const Observation& seen, const Observation::Failure& failure) {
  constexpr std::size_t most_commands = 8;
  const std::string finding = fmt::format("/findings/{}/", &failure - seen.failures.data());
  Value expect = object_member("expect", {text_member(finding + "kind", failure.signature.kind)});
  for (const auto& [name, outcome, code] :
       std::span(seen.commands).first(std::min(seen.commands.size(), most_commands))) {
    put(expect,
        code ? number_member(pointer_to(name, "exit_code"), *code) : text_member(pointer_to(name, "outcome"), outcome));
  }
  return expect;
}

void start_paths_from_the_subject(Value& document, const fs::path& subject, const fs::path& folder) {
  const Value* given = document.find("paths_from");
  const fs::path start = fs::absolute(subject).parent_path() / (given != nullptr ? given->text : ".");
  put(document, text_member("paths_from", fs::proximate(start, folder).string()));
}

}  // namespace

Exhibit write_exhibit(const Subject& subject, const Witness& witness, const Signature& failure, const fs::path& folder,
                      Finish finish) {
  Exhibit exhibit{path_for(failure, folder, subject.file()), failure.cause, false};
  const Observation& seen = witness.seen;
  Trial shown = witness.trial;
  std::erase_if(shown.faults, [&seen](const Value& fault) { return !seen.fired(fault); });
  Value document = shown.document();
  if (const Observation::Failure* found = seen.find(failure)) {
    exhibit.text = found->text;
    if (failure.kind != defect_kind) put(document, expectations_of(seen, *found));
  }
  remove(document, "description");
  document.items.insert(document.items.begin() + 1,
                        text_member("description", fmt::format("{}: {}.", failure.kind, exhibit.text)));

  const auto confirm = [&] {
    const ScenarioSource source{exhibit.path, laid_out(document)};
    const Observation again = decode(run_in_child([&] { return subject.observe(source, Manner::as_run); }));
    return exhibit.confirmed = again.find(failure) != nullptr && again.digest == seen.digest;
  };
  // Only a scenario that names other files needs to be told where they are.
  if (finish == Finish::draft || document.find("paths_from") != nullptr || !confirm()) {
    start_paths_from_the_subject(document, subject.file(), folder);
    if (finish == Finish::final) confirm();
  }
  write_file(exhibit.path, laid_out(document));
  return exhibit;
}

}  // namespace launchsim::study::fuzz
