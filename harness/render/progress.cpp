#include "harness/render/progress.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "harness/model/text/counted.hpp"

namespace cuconform {
namespace {

constexpr auto erase_line = "\r\033[K";
constexpr double seconds_of_a_long_case = 3;

// Zero if standard error is no terminal.
std::size_t terminal_width() {
  winsize size{};
  if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0) return 0;
  return size.ws_col == 0 ? 80 : size.ws_col;
}

std::string rounded_time(double seconds) {
  return seconds < 100 ? fmt::format("{:.0f} s", seconds) : fmt::format("{:.0f} min", seconds / 60);
}

// The finished cases are a sample of the plan. For n of them, the time of m more has a relative
// standard error of √(1/n + 1/m) times the coefficient of variation of a case's time.
std::optional<double> seconds_for(Index cases, const RunState& run) {
  constexpr double smallest_sample = 5;
  constexpr double largest_error = 0.5;
  auto n = static_cast<double>(run.done - run.already_done);
  const auto m = static_cast<double>(cases);
  if (n < smallest_sample || m <= 0) return std::nullopt;
  const double seconds = run.elapsed * m / n;
  CaseTimes times = run.activity.finished;
  if (const double longest = run.activity.longest_seconds; longest >= seconds_of_a_long_case) {
    // Nothing says that this case will end before it has run as long again.
    if (longest > seconds) return std::nullopt;
    times.add(longest);
    ++n;
  }
  const double variance = times.sum > 0 ? n * times.sum_of_squares / times.sum / times.sum - 1 : 0;
  if (variance * (1 / n + 1 / m) > largest_error * largest_error) return std::nullopt;
  return seconds;
}

std::string time_left(const RunState& run) {
  if (run.done >= run.planned) return "none left";
  // The pace of the lanes says nothing of the cases that run alone.
  const Index alone = run.activity.alone;
  const auto seconds = seconds_for(run.planned - run.done - alone, run);
  std::string text =
      seconds ? fmt::format("about {} left", rounded_time(*seconds)) : "time left unknown";
  if (alone > 0)
    text += fmt::format(", {}{} to run alone", seconds ? "then " : "", counted(alone, "case"));
  return text;
}

}  // namespace

void say(const std::string& line) {
  std::fputs(((terminal_width() > 0 ? erase_line : "") + line + '\n').c_str(), stderr);
}

std::string progress_line(const RunState& run, std::size_t width) {
  const std::string counts =
      fmt::format("{}/{} cases, {} failing", run.done, run.planned, run.failing);
  std::string text = fmt::format("{}, {}", counts, time_left(run));
  if (const double longest = run.activity.longest_seconds; longest >= seconds_of_a_long_case) {
    const std::string long_case =
        fmt::format("; running for {}: {}", rounded_time(longest), run.activity.longest_running);
    const bool both_fit = width == 0 || text.size() + long_case.size() < width;
    text = (both_fit ? text : counts) + long_case;
  }
  if (width == 0) return text;
  constexpr Index cells = 24;
  const std::string with_bar =
      fmt::format("[{:{}}] {}", std::string(run.done * cells / run.planned, '#'), cells, text);
  return with_bar.size() < width ? with_bar : text.substr(0, width - 1);
}

Progress Progress::for_seconds(double seconds, bool strict) {
  Progress progress(0, 0, strict);
  progress.seconds_ = seconds;
  return progress;
}

void Progress::show(const Counts& counts, const Activity& activity) {
  const double elapsed = std::chrono::duration<double>(Clock::now() - start_).count();
  const std::size_t width = terminal_width();
  const std::string line =
      seconds_
          ? fmt::format("{}, {} failing, {} left", counted(counts.total(), "case"),
                        counts.failing(strict_), rounded_time(std::max(*seconds_ - elapsed, 0.0)))
          : progress_line({planned_, counts.total(), counts.failing(strict_), already_done_,
                           elapsed, activity},
                          width);
  if (width > 0) {
    std::fputs((erase_line + line).c_str(), stderr);
  } else if (Clock::now() - last_line_ >= std::chrono::seconds(5)) {
    say(line);
    last_line_ = Clock::now();
  }
}

}  // namespace cuconform
