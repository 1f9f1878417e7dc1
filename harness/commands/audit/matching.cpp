#include "harness/commands/audit/matching.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/commands/audit/layout_axes.hpp"
#include "harness/commands/audit/options_search.hpp"
#include "harness/model/errors.hpp"

namespace cuconform {
namespace {

// An integer parameter gives its value to the axis of its name.
void set_sizes(const WrappedFunction& function, const Facts& live, CaseId& id) {
  for (std::size_t i = 0; i < function.parameters.size(); ++i) {
    const std::string& name = function.parameters[i];
    const auto position = id.symbol().find_axis(name.starts_with("batch") ? "batch" : name);
    if (!position) continue;
    const Axis& axis = *id.symbol().axes[*position];
    const char letter = function.letters[i];
    if (axis.takes_any_number)
      id.set(*position, axis.parse("general"));
    else if (axis.choices.empty() && (letter == exchange::int32 || letter == exchange::int64))
      id.set(*position, axis.parse(std::to_string(live.at(name))));
  }
}

void require_some_work(const CaseId& id) {
  const auto sizes = id.symbol().sizes();
  // The number of diagonals of a band is a size too.
  const auto is_empty = [&](const Axis* size) {
    return id.value(*size) == 0 && (size->name == "m" || size->name == "n");
  };
  if (id[axis::batch] == 0 || std::ranges::any_of(sizes, is_empty))
    throw CannotCheck("they have a size of 0");
}

Expectations expectations_for(const CaseId& id, const Record& record) {
  const auto call = tested_call_of(record, id.symbol());
  if (!call) throw std::logic_error("the search has taken an id that calls another routine");
  return expectations_of(*call);
}

void read_scalars(const LiveCall& call, const Facts& live, const ReadBytes& read,
                  MatchedCall& matched) {
  CaseId& id = matched.id;
  const Record record = Case::plain_record(id, nullptr, std::nullopt);
  for (const auto& [key, argument] : expectations_for(id, record)) {
    const auto position = id.symbol().find_axis(key);
    if (!position || argument.kind != Argument::Kind::operand) continue;
    const Axis& axis = *id.symbol().axes[*position];
    const OperandRecord& scalar = record.operands[argument.value];
    if (!axis.takes_any_number || scalar.rows != 1) continue;
    if (live.at(key) == 0) throw CannotCheck(fmt::format("their {} is a null pointer", key));
    const auto& names = call.function->parameters;
    if (scalar.on_host)
      matched.host_scalars.emplace_back(std::ranges::find(names, key) - names.begin(),
                                        size_of(scalar.type));
    else
      matched.has_device_scalars = true;
    std::string bytes = read(live.at(key), size_of(scalar.type), scalar.on_host);
    if (bytes.empty()) continue;
    const Scalar value =
        View{scalar.type, reinterpret_cast<std::byte*>(bytes.data()), 1, 1, 1}.load()(0);
    if (is_finite(value))
      id.set(*position, axis.parse(fmt::format("{}{:+}i", value.real(), value.imag())));
  }
}

std::vector<std::optional<OperandPlace>> places_of(const CaseId& id, const Facts& live) {
  const Record record = Case::plain_record(id, nullptr, std::nullopt);
  const Expectations expected = expectations_for(id, record);
  const auto layouts = layout_keys_of(id.symbol());
  const auto value_of = [&](const std::string& key) {
    return live.contains(key) ? live.at(key) : 0;
  };

  std::vector<std::optional<OperandPlace>> places(record.operands.size());
  for (const auto& [key, argument] : expected) {
    const bool is_operand = argument.kind == Argument::Kind::operand ||
                            argument.kind == Argument::Kind::operand_address;
    if (!is_operand || value_of(key) == 0 || places[argument.value]) continue;
    const OperandRecord& operand = record.operands[argument.value];
    const LayoutKeys keys = layouts.contains(key) ? layouts.at(key) : LayoutKeys();
    // A mask's distances are given in bits.
    const Index unit =
        expected.contains(keys.ld) && !operand.span
            ? std::max<Index>(expected.at(keys.ld).value / std::max<Index>(operand.ld, 1), 1)
            : 1;
    const Index ld = keys.ld.empty() ? operand.rows : std::abs(value_of(keys.ld)) / unit;
    places[argument.value] = {
        value_of(key), ld, keys.stride.empty() ? ld * operand.cols : value_of(keys.stride) / unit,
        argument.pointer_array};
  }
  return places;
}

}  // namespace

bool keeps_its_status_in(const Record& record, std::size_t operand) {
  return record.calls.kept_status.operand == operand &&
         std::ranges::count(record.calls.steps, Answer::kept, &Step::answer) > 0;
}

Record MatchedCall::record_for(const CaseId& other) const {
  // Some limits are tighter for the inputs that a family makes itself.
  CaseId with_data = other;
  with_data.set_data("live");
  Record packed = Case::plain_record(with_data, nullptr, std::nullopt);
  for (std::size_t i = 0; i < packed.operands.size(); ++i) {
    OperandRecord& operand = packed.operands[i];
    operand.ld = std::max<Index>(operand.rows, 1);
    operand.stride = operand.ld * operand.cols;
    operand.misalignment = 0;
    operand.scattered = false;
    operand.span.reset();
    const auto reads_it = [&](const NamedCheck& named) { return named.check.reads_result(i); };
    // A check may read what a call leaves in scratch space, so that must be copied too.
    if (operand.written != Part::none && std::ranges::any_of(packed.contract.checks, reads_it))
      operand.scratch = false;
    if ((i < places.size() && places[i]) || operand.scratch || operand.rows * operand.cols == 0)
      continue;
    if (operand.read != Part::none) throw CannotCheck(fmt::format("they have no {}", operand.name));
    if (keeps_its_status_in(packed, i)) continue;
    // A report that the program does not ask for needs no check, but the results do.
    if (operand.role == OperandRole::data && operand.rows * operand.cols == 1)
      std::erase_if(packed.contract.checks,
                    [&](const NamedCheck& named) { return named.check.got.reads({i, false}); });
    if (std::ranges::any_of(packed.contract.checks, reads_it))
      throw CannotCheck(fmt::format("they have no {}", operand.name));
  }
  if (packed.contract.checks.empty()) throw CannotCheck("they have no output");
  return packed;
}

std::optional<MatchedCall> MatchedCall::grid() const {
  const auto smaller = live_calls_of(id.symbol().function).grid;
  const auto other = smaller ? smaller(id) : std::nullopt;
  if (!other) return std::nullopt;
  return MatchedCall{*other, record_for(*other), places};
}

MatchedCall match_call(const LiveCall& call, const ReadBytes& read) try {
  const Symbol& symbol = symbol_named(call.function->function.name);
  const LiveCalls& library = live_calls_of(symbol.function);
  Facts live = facts_of(call);
  MatchedCall matched{CaseId(symbol)};
  CaseId& id = matched.id;
  set_sizes(*call.function, live, id);
  if (library.prepare) library.prepare(live, id);
  require_some_work(id);

  // The options tell where the scalars lie, and some options need a scalar to be 0.
  id = with_the_options_of(live, id);
  read_scalars(call, live, read, matched);
  id = with_the_options_of(live, id);

  matched.places = places_of(id, live);
  id = with_the_layout_of(matched.places, id);
  matched.record = matched.record_for(id);
  matched.places.resize(matched.record.operands.size());
  return matched;
} catch (const UsageError& error) {
  throw CannotCheck(error.what());
}

}  // namespace cuconform
