// Test outcomes in the JUnit XML that CI systems read.
#pragma once

#include <span>
#include <string>

namespace launchsim {

struct TestCase {
  enum class Verdict { passed, failure, error };
  std::string name;
  Verdict verdict;
  std::string message;
};

std::string junit_xml(std::span<const TestCase> cases);

}  // namespace launchsim
