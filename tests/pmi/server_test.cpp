// Slurm's own behaviour is covered by the transcripts. These are the server without its quirks, and its findings.
#include <catch2/catch.hpp>

#include "tests/pmi/node.h"

namespace launchsim::testing {
namespace {

using Texts = std::vector<std::string>;

std::string framed(const std::string& body) { return (std::to_string(body.size()) + "     ").substr(0, 6) + body; }

// Rank 0 sends `requests`; rank 1 joins each fence. Gives rank 0's replies, and rank 1's to the fences.
Served converse(const pmi::ServerQuirks& quirks, const Texts& requests) {
  const bool pmi1 = requests.front().ends_with('\n');
  const std::string init =
      pmi1 ? "cmd=init pmi_version=1 pmi_subversion=1\n" : "cmd=init pmi_version=2 pmi_subversion=0\n";
  std::vector<Write> writes{{0, init}, {1, init}};
  for (const std::string& request : requests) {
    writes.push_back({0, pmi1 ? request : framed(request)});
    if (request == "cmd=barrier_in\n" || request == "cmd=kvs-fence;") writes.push_back({1, writes.back().bytes});
  }
  Served served = serve(quirks, writes);
  served.replies.erase(served.replies.begin(), served.replies.begin() + 2);
  for (std::string& reply : served.replies) reply.erase(0, reply.find("cmd=") + 4);
  return served;
}

TEST_CASE("a key space can be made, listed and destroyed") {
  const Texts replies =
      converse(no_quirks, {"cmd=create_kvs\n", "cmd=put kvsname=1.0-kvs1 key=a value=own\n",
                           "cmd=put kvsname=1.0 key=a value=old\n", "cmd=put kvsname=1.0 key=a value=job\n",
                           "cmd=barrier_in\n", "cmd=get kvsname=1.0-kvs1 key=a\n", "cmd=getbyidx kvsname=1.0 idx=0\n",
                           "cmd=getbyidx kvsname=1.0 idx=3\n", "cmd=destroy_kvs kvsname=1.0-kvs1\n",
                           "cmd=get kvsname=1.0-kvs1 key=a\n"})
          .replies;
  CHECK(replies.front() == "newkvs rc=0 kvsname=1.0-kvs1\n");
  CHECK(Texts(replies.begin() + 6, replies.end()) ==
        Texts{"get_result rc=0 value=own\n", "getbyidx_results rc=0 nextidx=3 key=a val=job\n",
              "getbyidx_results rc=1 msg=no_more_keyvals\n", "kvs_destroyed rc=0\n", "get_result rc=1\n"});
}

TEST_CASE("a value of the advertised length is stored, and longer ones get the header's codes") {
  const std::string longest(1024, 'v');
  const Texts replies =
      converse(no_quirks,
               {"cmd=put key=a value=" + longest + "\ncmd=put key=b value=v" + longest + "\n",
                "cmd=put key=" + std::string(65, 'k') + " value=v\n",
                "cmd=put key=c value=" + std::string(100'000, 'v') + "\n", "cmd=barrier_in\n", "cmd=get key=a\n"})
          .replies;
  CHECK(replies == Texts{"put_result rc=0\n", "put_result rc=7\n", "put_result rc=5\n", "put_result rc=7\n",
                         "barrier_out rc=0\n", "barrier_out rc=0\n", "get_result rc=0 value=" + longest + "\n"});
}

TEST_CASE("semicolons survive and thrid is echoed") {
  const Served served =
      converse(no_quirks, {"cmd=kvs-put;thrid=7;key=a;value=x;;y;", "cmd=kvs-fence;", "cmd=kvs-get;key=a;"});
  CHECK(served.replies.front() == "kvs-put-response;thrid=7;rc=0;");
  CHECK(served.replies.back() == "kvs-get-response;rc=0;found=TRUE;value=x;;y;");
  CHECK(served.findings.empty());
}

TEST_CASE("a held request is answered with its own thrid") {
  CHECK(converse(no_quirks,
                 {"cmd=info-getnodeattr;thrid=1;key=a;wait=TRUE;", "cmd=info-putnodeattr;thrid=2;key=a;value=b;"})
            .replies ==
        Texts{"info-getnodeattr-response;thrid=1;rc=0;found=TRUE;value=b;", "info-putnodeattr-response;thrid=2;rc=0;"});
}

TEST_CASE("known jobs can be connected to, and unknown attributes are not found") {
  CHECK(converse(no_quirks, {"cmd=job-connect;jobid=1.0;", "cmd=job-connect;jobid=9.0;",
                             "cmd=job-disconnect;jobid=1.0;", "cmd=info-getjobattr;key=hasNameServ;"})
            .replies == Texts{"job-connect-response;rc=0;kvscopy=FALSE;",
                              "job-connect-response;rc=3;errmsg=no such job;", "job-disconnect-response;rc=0;",
                              "info-getjobattr-response;rc=0;found=FALSE;"});
}

TEST_CASE("each quirk that loses data raises a finding") {
  const std::string request =
      GENERATE(as<std::string>(), "cmd=kvs-put;key=a;value=x;;y;", "cmd=get_appnum\ncmd=get_maxes\n",
               "cmd=put key=a value=" + std::string(1024, 'v') + "\n");
  CHECK(converse({}, {request}).findings == Texts{"lost_data"});
  CHECK(converse(no_quirks, {request}).findings.empty());
}

}  // namespace
}  // namespace launchsim::testing
