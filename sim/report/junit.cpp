#include "sim/report/junit.h"

#include <algorithm>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "sim/report/json_text.h"

namespace launchsim {
namespace {

// XML has no way to write most control characters, or bytes that are not UTF-8, as a file's name may have.
std::string xml_attribute(const std::string& text) {
  std::string escaped;
  for (const unsigned char byte : Json::parse(json_text(text)).get<std::string>()) {
    if (std::string_view("<>&\"\n").find(byte) != std::string_view::npos) {
      escaped += fmt::format("&#{};", int{byte});
    } else {
      escaped += byte < ' ' ? ' ' : byte;
    }
  }
  return escaped;
}

}  // namespace

std::string junit_xml(std::span<const TestCase> cases) {
  using enum TestCase::Verdict;
  std::string xml = fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuite name=\"launchsim\" tests=\"{}\" failures=\"{}\" "
      "errors=\"{}\">\n",
      cases.size(), std::ranges::count(cases, failure, &TestCase::verdict),
      std::ranges::count(cases, error, &TestCase::verdict));
  for (const TestCase& test : cases) {
    xml += fmt::format(R"(  <testcase classname="launchsim" name="{}">)", xml_attribute(test.name));
    if (test.verdict != passed) {
      xml += fmt::format(R"(<{} message="{}"/>)", test.verdict == failure ? "failure" : "error",
                         xml_attribute(test.message));
    }
    xml += "</testcase>\n";
  }
  return xml + "</testsuite>\n";
}

}  // namespace launchsim
