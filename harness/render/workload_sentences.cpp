// The answers about a workload, in the words that every output shares.
#include <fmt/format.h>

#include "harness/render/workload_output.hpp"

namespace cuconform {
namespace {

Cell correctness_sentence(const RunSummary& run) {
  const WorkloadResults& workload = run.its_workload();
  const Index right = count_of(workload.those(CallResult::right));
  const Index wrong = count_of(workload.those(CallResult::wrong));
  const std::string toolkit = (run.environment.control() ? "The " : "") + run.toolkit_name();
  if (wrong > 0)
    return {fmt::format("{} is wrong on {}.", toolkit, share_of_calls(wrong, workload)), Mark::bad};
  if (right == 0) return {"None of its calls ran.", Mark::idle};
  if (right == workload.all_calls())
    return {fmt::format("{} is right on {}.", toolkit, share_of_calls(right, workload)),
            Mark::good};
  return {fmt::format("{} is right on the {} that ran.", toolkit, counted(right, "call")),
          Mark::known};
}

CellList sentences_on_untried_calls(const WorkloadResults& workload) {
  CellList sentences;
  for (const auto& [count, reason] :
       {std::pair{count_of(workload.those(CallResult::not_run)), "did not run"},
        {workload.unselected, "the selection leaves out"},
        {workload.left_out, "the workload file leaves out"}})
    if (count > 0)
      sentences.push_back(
          {fmt::format("Nothing is known about {} that {}.", counted(count, "call"), reason),
           Mark::idle});
  return sentences;
}

Cell fixes_sentence(const WorkloadChange& change) {
  std::set<std::string> bugs;
  for (const CallResult* call : change.fixed) bugs.insert(change.in_the_baseline(*call)->bug);
  bugs.erase("");
  return {fmt::format("It fixes {} that the baseline got wrong{}{}.",
                      counted(count_of(change.fixed), "call"), bugs.empty() ? "" : " with ",
                      some_names({bugs.begin(), bugs.end()}, 3)),
          Mark::good};
}

Cell bits_sentence(const WorkloadResults& workload, const WorkloadChange& change) {
  const Index changed = count_of(change.other_bits);
  const Index same = count_of(change.same_bits);
  if (changed + same == 0) return {"The bits of its results cannot be compared.", Mark::idle};
  std::string text =
      changed > 0 ? fmt::format("The bits change in {}.", share_of_calls(changed, workload))
                  : fmt::format("The bits stay the same in {}.", share_of_calls(same, workload));
  if (const Index unknown = workload.all_calls() - changed - same; unknown > 0)
    text += fmt::format(" Those of {} cannot be compared.", counted(unknown, "call"));
  return {text, changed > 0 ? Mark::known : Mark::good};
}

std::string total_time_of(Index timed, const WorkloadResults& workload) {
  if (timed == workload.all_calls()) return "Its total time";
  return fmt::format("The total time of {}", share_of_calls(timed, workload));
}

Cell time_sentence(const RunSummary& run, const WorkloadChange* change) {
  if (change && !change->times.empty()) {
    constexpr std::array<std::pair<std::string_view, Mark>, 4> by_speed{
        {{"so it is slower", Mark::bad},
         {"so it is faster", Mark::good},
         {"but the timing is unsure", Mark::idle},
         {"which is within the noise or the tolerance", Mark::good}}};
    const auto& [words, mark] = by_speed.at(static_cast<std::size_t>(change->speed));
    return {fmt::format("{} {}, {}.", total_time_of(change->timed, run.its_workload()),
                        total_time_text(*change), words),
            mark};
  }
  Index timed = 0;
  double total_us = 0;
  for (const CallResult& call : run.its_workload().calls)
    if (const auto timing = run.timings.find(call.id); timing != run.timings.end()) {
      timed += call.count;
      total_us += static_cast<double>(call.count) * median(timing->second.samples_us);
    }
  if (timed == 0) return {"None of its calls was timed.", Mark::idle};
  return {fmt::format("{} is {}{}.", total_time_of(timed, run.its_workload()),
                      duration_text(total_us),
                      change ? ", and the baseline has no time for them" : "")};
}

}  // namespace

std::string share_of_calls(Index count, const WorkloadResults& workload) {
  const Index all = workload.all_calls();
  if (count == all) return all == 1 ? "the only call" : "all " + counted(all, "call");
  // Rounding must not make a part look like none or all.
  const double percent = 100 * static_cast<double>(count) / static_cast<double>(all);
  std::string share = fmt::format("{:.1f}%", percent);
  if (percent < 0.1) share = "under 0.1%";
  if (percent > 99.9) share = "over 99.9%";
  return fmt::format("{} of the {} ({})", with_commas(count), counted(all, "call"), share);
}

std::string total_time_text(const WorkloadChange& change) {
  return fmt::format("goes from {} to {} ({:+.1f}%)", duration_text(change.base_us),
                     duration_text(change.new_us), 100 * (change.new_us / change.base_us - 1));
}

CellList workload_sentences(const RunSummary& run, const WorkloadChange* change) {
  const WorkloadResults& workload = run.its_workload();
  CellList sentences{correctness_sentence(run)};
  std::ranges::move(sentences_on_untried_calls(workload), std::back_inserter(sentences));
  if (change && !change->fixed.empty()) sentences.push_back(fixes_sentence(*change));
  if (change) sentences.push_back(bits_sentence(workload, *change));
  sentences.push_back(time_sentence(run, change));
  return sentences;
}

}  // namespace cuconform
