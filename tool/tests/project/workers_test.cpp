#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "project/tree_test.h"
#include "project/workers/worker_pool.h"

namespace crl::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Words outcomesOf(const std::vector<std::function<std::string()>>& jobs, Limits limits) {
  Words outcomes(jobs.size());
  WorkerPool pool(2, limits);
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    pool.add({jobs[i], [&, i](llvm::Expected<std::string> bytes) {
                outcomes[i] = bytes ? *bytes : llvm::toString(bytes.takeError());
              }});
  }
  pool.run();
  return outcomes;
}

TEST(Workers, ACrashOrASpentLimitCostsOneJob) {
  const auto crash = []() -> std::string { std::abort(); };
  const auto spin = []() -> std::string {
    for (;;) getppid();
  };
  const auto hoard = [] {
    std::string memory(std::size_t{600} << 20, 'x');
    pause();
    return memory;
  };
  const auto talk = [] { return std::string(200'000, 'y'); };
  EXPECT_THAT(outcomesOf({crash, spin, talk}, {.seconds = 1}),
              ElementsAre(HasSubstr("crashed"), HasSubstr("time limit of 1 s"), talk()));
  EXPECT_THAT(outcomesOf({hoard, talk}, {.megabytes = 400}),
              ElementsAre(HasSubstr("memory limit"), talk()));
}

TEST(Workers, DieWithTheirParent) {
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  const pid_t parent = fork();
  if (parent == 0) {
    std::ignore = std::signal(SIGINT, SIG_DFL);
    outcomesOf({[&] {
                 std::ignore = write(ends[1], "!", 1);
                 pause();
                 return std::string();
               }},
               {});
    _exit(0);
  }
  close(ends[1]);
  char started = 0;
  ASSERT_EQ(read(ends[0], &started, 1), 1);
  kill(parent, SIGINT);
  waitpid(parent, nullptr, 0);
  EXPECT_EQ(read(ends[0], &started, 1), 0) << "the pipe ends once the worker is gone";
  close(ends[0]);
}

using Limited = TreeTest;

TEST_F(Limited, AFileThatTakesTooLongFailsAlone) {
  std::string bomb = "#define M0 ;\n";
  for (int i = 1; i <= 40; ++i) {
    const std::string half = " M" + std::to_string(i - 1);
    bomb += "#define M" + std::to_string(i) + half + half + "\n";
  }
  write("good.cu", racy("good"));
  report();  // Precompiles the prelude without a limit.
  write("slow.cu", bomb + "M40\n");
  const Report result = report({"--time-limit=1", "."});
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.flagged(), ElementsAre("good"));
  EXPECT_THAT(result.problems(), ElementsAre(HasSubstr("time limit")));
}

}  // namespace
}  // namespace crl::test
