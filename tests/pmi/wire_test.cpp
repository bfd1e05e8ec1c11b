#include <random>

#include <catch2/catch.hpp>

#include "models/pmi/wire/commands.h"
#include "models/pmi/wire/framer.h"
#include "models/pmi/wire/spawn.h"
#include "tests/pmi/node.h"

namespace launchsim::pmi {
namespace {

std::string random_text(std::mt19937& random, std::string_view alphabet, std::size_t longest) {
  std::string text(random() % (longest + 1), ' ');
  for (char& each : text) each = alphabet[random() % alphabet.size()];
  return text;
}

// What a value may hold in that version.
std::string random_value(std::mt19937& random, Version version) {
  return random_text(random, version == Version::pmi1 ? "ab=;7" : "ab=; \n7", 12);
}

Framing framing_of(Version version) { return version == Version::pmi1 ? Framing::lines : Framing::frames; }

std::vector<std::string> cut_at_random(std::mt19937& random, Framing framing, std::string_view stream) {
  Framer framer;
  std::vector<std::string> bodies;
  while (!stream.empty()) {
    std::string_view fragment = stream.substr(0, 1 + random() % 40);
    stream.remove_prefix(fragment.size());
    while (const Field body = framer.next(framing, fragment)) bodies.emplace_back(*body);
  }
  return bodies;
}

TEST_CASE("puts and their values survive any fragmentation") {
  const Version version = GENERATE(Version::pmi1, Version::pmi2);
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    Entries entries(1 + random() % 5);
    std::string stream;
    for (auto& [key, value] : entries) {
      key = random_value(random, version);
      value = random_value(random, version);
      stream += encode({version}, Request{Command::put, {.key = key, .value = value}});
      stream += encode({version}, Reply{Command::get, rc::success, {.value = value}});
    }
    const std::vector<std::string> bodies = cut_at_random(random, framing_of(version), stream);
    REQUIRE(bodies.size() == 2 * entries.size());
    for (std::size_t i = 0; i < entries.size(); ++i) {
      const Line request({version}, bodies[2 * i]);
      const Line reply({version}, bodies[2 * i + 1]);
      CHECK(decode_request(version, request).value_or(Request{}).fields ==
            Fields{.key = entries[i].first, .value = entries[i].second});
      CHECK(decode_reply(version, Command::get, reply).value_or(Reply{}).fields == Fields{.value = entries[i].second});
    }
  }
}

TEST_CASE("spawn requests survive any fragmentation") {
  const Version version = GENERATE(Version::pmi1, Version::pmi2);
  std::mt19937 random(2);
  const auto text = [&] { return random_value(random, version); };
  for (int round = 0; round < 100; ++round) {
    SpawnRequest sent{std::vector<SpawnCommand>(1 + random() % 3), Entries(random() % 3, {text(), text()})};
    for (SpawnCommand& command : sent.commands) {
      command = {text(), static_cast<Rank>(random() % 9), std::vector(random() % 3, text()),
                 Entries(random() % 2, {text(), text()})};
    }
    SpawnRequest read;
    SpawnReading reading = SpawnReading::partial;
    for (const std::string& body : cut_at_random(random, framing_of(version), encode(version, sent))) {
      REQUIRE(reading == SpawnReading::partial);
      reading = decode_spawn(version, Line({version}, body), read);
    }
    CHECK(reading == SpawnReading::whole);
    CHECK(read == sent);
  }
}

TEST_CASE("an endless line is cut, and the next one is read") {
  Framer framer;
  const std::string filler(5000, 'x');
  std::size_t lines = 0;
  for (int write = 0; write < 100; ++write) {
    std::string_view input = filler;
    while (framer.next(Framing::lines, input)) ++lines;
    REQUIRE(framer.held() <= Framer::longest_line);
  }
  std::string_view input = "x\ncmd=finalize\n";
  CHECK(lines == 1);
  CHECK(framer.next(Framing::lines, input) == "cmd=finalize\n");
}

TEST_CASE("the server answers damaged requests in whole messages") {
  const std::vector<std::string> words = {"cmd=",
                                          "mcmd=spawn\n",
                                          "endcmd\n",
                                          "put ",
                                          "get ",
                                          "getbyidx ",
                                          "barrier_in\n",
                                          "key=",
                                          "value=",
                                          "idx=0",
                                          "\n",
                                          " ",
                                          ";",
                                          "\xfe",
                                          "\xff",
                                          "14    cmd=kvs-fence;",
                                          "26    cmd=kvs-put;key=a;value=",
                                          "18    cmd=spawn;ncmds=",
                                          "9",
                                          "a"};
  std::mt19937 random(3);
  for (int round = 0; round < 500; ++round) {
    std::string input(1, static_cast<char>(round % 8));
    for (int count = 0; count < 30; ++count) input += words[random() % words.size()];
    CHECK_NOTHROW(LLVMFuzzerTestOneInput(reinterpret_cast<const std::uint8_t*>(input.data()), input.size()));
  }
}

}  // namespace
}  // namespace launchsim::pmi
