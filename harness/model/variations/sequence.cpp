// The calls that come before a case on its handle. Each depends only on its digit and on the case,
// so that the others stay as they are when one is left out.
#include "harness/model/text/names.hpp"
#include "harness/model/variations/variations.hpp"

namespace cuconform {
namespace {

// In the order of their digits.
enum class Earlier {
  other_workspace,
  same,
  other_values,
  smaller,
  larger,
  other_option,
  other_layout,
  other_mode,
  other_stream,
  other_routine
};

std::vector<CaseId> resized(CaseId id, Index (*size_for)(Index)) {
  for (const Axis* size : id.symbol().sizes())
    id = id.with(*size, std::min(size_for(id.value(*size)), size->highest));
  return {id};
}

// A scalar of 0 stays, since the routine takes another path for it.
CaseId with_other_values(CaseId id) {
  for (const Axis* scalar : id.symbol().axes)
    if (scalar->takes_any_number && scalar->text(id.value(*scalar)) != "0")
      id = id.with(*scalar, scalar->parse(scalar->text(id.value(*scalar)) == "2" ? "-1" : "2"));
  return id.with(axis::seed, (id[axis::seed] + 1) % axis::seed.highest);
}

std::vector<CaseId> with_another_option(const CaseId& id) {
  std::vector<CaseId> calls;
  for (const Axis* option : id.symbol().axes)
    if (option->is_option)
      calls.push_back(id.with(*option, (id.value(*option) + 1) % std::ssize(option->choices)));
  return calls;
}

// A setting that the case has already goes back to its default.
std::vector<CaseId> with_one_of(const CaseId& id, const std::vector<std::string_view>& settings) {
  std::vector<CaseId> calls;
  for (const std::string_view setting : settings) {
    if (!id.symbol().find_axis(split(setting, '=').front())) continue;
    CaseId call = id;
    const Axis& changed = *call.set_axes(setting).front();
    calls.push_back(id.value(changed) == call.value(changed)
                        ? id.with(changed, changed.default_value.value_or(0))
                        : call);
  }
  return calls;
}

std::vector<CaseId> on_the_same_handle(const CaseId& id, const std::vector<std::string_view>& ids) {
  std::vector<CaseId> calls;
  for (const std::string_view text : ids)
    if (const CaseId call = CaseId::parse(text);
        call.symbol().function.signature->handle == id.symbol().function.signature->handle)
      calls.push_back(call);
  return calls;
}

std::vector<CaseId> candidates_for(Earlier kind, const CaseId& id) {
  const Conventions& library = id.symbol().function.library()->conventions;
  switch (kind) {
    case Earlier::other_workspace:
      return with_one_of(id, {library.other_workspace});
    case Earlier::same:
      return {id};
    case Earlier::other_values:
      return {with_other_values(id)};
    case Earlier::smaller:
      return resized(id, [](Index size) { return (size + 1) / 2; });
    case Earlier::larger:
      return resized(id, [](Index size) { return size + size / 2 + 1; });
    case Earlier::other_option:
      return with_another_option(id);
    case Earlier::other_layout:
      return {id.with(axis::pad, id[axis::pad] + 16)};
    case Earlier::other_mode:
      return with_one_of(id, library.other_modes);
    case Earlier::other_stream:
      return with_one_of(id, {"mode=thread_stream"});
    case Earlier::other_routine:
      return on_the_same_handle(id, library.other_routines);
  }
  throw std::logic_error("unknown kind of call");
}

}  // namespace

std::vector<CaseId> calls_of_the_sequence(const CaseId& id) {
  const CaseId own = id.with(axis::sequence, 0);
  std::vector<CaseId> calls;
  std::array<Index, 10> times{};
  for (const char digit : id[axis::sequence] == 0 ? "" : std::to_string(id[axis::sequence])) {
    const int kind = digit - '0';
    auto candidates = candidates_for(static_cast<Earlier>(kind), own);
    std::erase_if(candidates, [](const CaseId& each) { return each.objection() != nullptr; });
    calls.push_back(candidates.empty()
                        ? own
                        : candidates[(id[axis::seed] + times.at(kind)++) % std::ssize(candidates)]);
  }
  calls.push_back(own);
  return calls;
}

}  // namespace cuconform
