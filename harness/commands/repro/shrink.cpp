#include "harness/commands/repro/shrink.hpp"

#include <bit>
#include <set>

#include "harness/commands/repro/simpler_input.hpp"
#include "harness/model/cases/operand_layout.hpp"
#include "harness/model/variations/variations.hpp"
#include "harness/render/progress.hpp"

namespace cuconform {
namespace {

// The simplest first. Any other class comes after these.
constexpr std::array plain_classes{"zero", "identity", "ones", "binary", "integers", "random"};
constexpr Index seeds_to_try = 32;
constexpr Index coarse_steps = 8;
constexpr Index fine_steps = 512;

// Values below `value`, rising: the small ones, both sides of the powers of two, and up to `steps`
// more that keep its remainder by a tile's width, which often matters more than its size.
std::set<Index> ladder(Index value, Index steps) {
  std::set<Index> values;
  for (Index small = 1; small <= 32; ++small) values.insert(small);
  for (Index power = 32; power <= value; power *= 2) values.insert({power, power + 1});
  const auto step =
      static_cast<Index>(std::bit_ceil(static_cast<std::uint64_t>(value / steps + 1)));
  for (Index below = value - step; below > 0; below -= step) values.insert(below);
  values.erase(values.lower_bound(value), values.end());
  return values;
}

// Members `first` on, with the values that they had in the whole batch.
CaseId window_of(const CaseId& id, Index first, Index count) {
  CaseId window = id.with(axis::member, first).with(axis::batch, count);
  const Index bad = id[axis::bad];
  if (bad < 0 || (bad >= first && bad < first + count)) return window;
  return window.with(axis::bad, -1).with(axis::matrix, 0).with(axis::scale, 0);
}

// Failing sizes are not contiguous, so every move searches upward from the smallest.
class Shrinker {
 public:
  Shrinker(Subject& subject, const Trial& start, Index tries, double seconds)
      : subject_(subject),
        kind_(subject.kind_of(start)),
        tries_(tries),
        deadline_(seconds),
        result_{start},
        seen_{start.probe.id.text()} {}

  Shrunk run(Steps steps) {
    // Cheap moves first, and back to them after each gain.
    while (!deadline_.passed() &&
           (shorter_sequence() || fewer_members(coarse_steps) || default_options() ||
            smaller_sizes(coarse_steps) || plainer_class() || smaller_sizes(fine_steps) ||
            fewer_members(fine_steps) || smaller_with_other_seeds() || plainer_values())) {
      if (steps == Steps::shown) say("  " + id().text());
    }
    result_.out_of_time = deadline_.passed();
    return result_;
  }

 private:
  const Probe& best() const { return result_.smallest.probe; }
  const CaseId& id() const { return best().id; }

  bool accept(const std::optional<Probe>& probe) {
    if (!probe || deadline_.passed() || !seen_.insert(probe->id.text()).second) return false;
    ++result_.cases_tried;
    for (Index i = 0; i < tries_ && !deadline_.passed(); ++i) {
      Trial trial = subject_.run(*probe, deadline_);
      if (!subject_.failure_like(kind_, trial)) continue;
      if (!objection_of_the_control(*probe).empty()) return false;
      result_.smallest = std::move(trial);
      return true;
    }
    return false;
  }

  bool accept(const CaseId& smaller) {
    return !deadline_.passed() && (accept(recast(best(), smaller)) ||
                                   (best().input && accept(recast(best(), smaller, true))));
  }

  bool fewer_members(Index steps) {
    const Index first = id()[axis::member];
    const Index culprit = subject_.failure_like(kind_, result_.smallest)->first_member;
    const Index last = culprit >= 0 ? culprit : first + id()[axis::batch] - 1;
    // A single routine's matrix may still be one of a stored stack.
    if (best().input && accept(id())) return true;
    return std::ranges::any_of(ladder(id()[axis::batch], steps), [&](Index count) {
      return accept(window_of(id(), std::max(first, last + 1 - count), count)) ||
             accept(window_of(id(), first, count));
    });
  }

  // Long stretches go first, and then single calls.
  bool shorter_sequence() {
    if (id()[axis::sequence] == 0) return false;
    const std::string calls = std::to_string(id()[axis::sequence]);
    for (std::size_t count = (calls.size() + 1) / 2; count > 0; count /= 2)
      for (std::size_t first = 0; first < calls.size(); first += count) {
        std::string rest = std::string(calls).erase(first, count);
        // A number cannot begin with 0, so the case's own call goes before that one.
        if (rest.starts_with('0')) rest.insert(0, "1");
        if (rest.size() < calls.size() && accept(id().with(axis::sequence, std::stoll('0' + rest))))
          return true;
      }
    return false;
  }

  bool default_options() {
    return std::ranges::any_of(id().symbol().axes, [&](const Axis* axis) {
      const Index value = id().value(*axis);
      if (value == axis->default_value.value_or(value) || axis == &axis::batch ||
          axis == &axis::matrix)
        return false;
      return accept(id().with(*axis, *axis->default_value)) ||
             (is_of_the_layout(*axis) && accept(id().with(*axis, 1)));
    });
  }

  // Caps every set of the sizes, all of them first.
  template <class Accept>
  bool any_smaller(Index steps, Accept accept_it) {
    const auto sizes = id().symbol().sizes();
    const unsigned all = (1U << sizes.size()) - 1;
    for (unsigned chosen = all; chosen > 0; --chosen) {
      if (steps == fine_steps && chosen != all && !std::has_single_bit(chosen)) continue;
      std::vector<const Axis*> axes;
      Index largest = 0;
      for (std::size_t i = 0; i < sizes.size(); ++i)
        if ((chosen >> i & 1) != 0)
          largest = std::max(largest, id().value(*axes.emplace_back(sizes[i])));
      for (const Index cap : ladder(largest, steps)) {
        CaseId smaller = id();
        for (const Axis* axis : axes)
          smaller = smaller.with(*axis, std::min(cap, id().value(*axis)));
        if (accept_it(smaller, cap)) return true;
      }
    }
    return false;
  }

  bool smaller_sizes(Index steps) {
    return any_smaller(steps, [&](const CaseId& smaller, Index) { return accept(smaller); });
  }

  // On generated input, even if the case had stored input so far.
  bool accept_with_any_seed(CaseId candidate) {
    candidate.set_data("");
    candidate = candidate.with(axis::member, 0).with(axis::bad, -1);
    if (candidate.objection()) return false;
    const Index seeds = candidate.size() <= 2000 ? seeds_to_try : 1;
    for (Index seed = 0; seed < seeds; ++seed)
      if (accept(Probe{candidate.with(axis::seed, seed)})) return true;
    return false;
  }

  // A fault that only some values bring on is gone at another size, where the values are others.
  bool smaller_with_other_seeds() {
    return !best().input && any_smaller(coarse_steps, [&](const CaseId& smaller, Index cap) {
      return cap <= 8 && accept_with_any_seed(smaller);
    });
  }

  bool plainer_class() {
    const auto is_zero = [&](const Axis* size) { return id().value(*size) == 0; };
    if (!id().has(axis::matrix) || std::ranges::any_of(id().symbol().sizes(), is_zero))
      return false;
    for (const char* name : plain_classes) {
      const Index plain = axis::matrix.parse(name);
      if (plain == id().value(axis::matrix) && !best().input) return false;
      if (accept_with_any_seed(id().with(axis::matrix, plain))) return true;
    }
    return false;
  }

  bool plainer_values() {
    return best().input &&
           offer_plainer_values(Probe(best()), [&](const Probe& probe) { return accept(probe); });
  }

  Subject& subject_;
  FailureKind kind_;
  Index tries_;
  Deadline deadline_;
  Shrunk result_;
  std::set<std::string> seen_;
};

}  // namespace

Shrunk shrink(Subject& subject, const Trial& start, Index tries, double seconds, Steps steps) {
  return Shrinker(subject, start, tries, seconds).run(steps);
}

}  // namespace cuconform
