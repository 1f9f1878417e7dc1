#include "harness/commands/hunt/search.hpp"

#include "harness/commands/hunt/mutation.hpp"
#include "harness/execute/device/device_image.hpp"
#include "harness/model/cases/case.hpp"

namespace cuconform {
namespace {

// Slower cases are not grown further, since a hundred quick ones find more.
constexpr double seconds_of_a_slow_case = 0.25;
// What the supervisor spends on a case, and what the lanes lose to a new worker.
constexpr double seconds_beside_a_case = 2e-4;
constexpr double seconds_for_a_death = 8;
constexpr double seconds_ahead_of_a_lane = 0.5;

constexpr double news_of_a_kernel = 1;
constexpr double news_of_a_failure = 8;
constexpr double seconds_that_halve_the_news = 1;
constexpr double tries_for_a_repeated_failure = 4;
constexpr Index tries_for_a_missing_symbol = 32;
constexpr Index most_misses = 2000;

// The tables give every routine such sizes.
bool is_small(const CaseId& id) { return id[axis::batch] <= 8 && id.longest_size() <= 130; }

// At worst, the time grows with the cube of the size.
double most_growth(const Corpus::Parent* parent) {
  if (!parent) return 1.25;
  return std::cbrt(seconds_of_a_slow_case / (parent->seconds + seconds_beside_a_case));
}

// The sizes' product does not tell how large the operands are, nor how long their values take. The
// GPU makes a large random matrix at once, where the host may take minutes over another class.
bool may_be_slow(const CaseId& id, const CaseId& origin, double growth) {
  if (is_small(id)) return false;
  if (id.size() > growth * origin.size()) return true;
  const Record record = Case::record(id, nullptr, std::nullopt);
  if (!is_large(record)) return false;
  const double bytes_of_origin = Image::estimate_bytes(Case::record(origin, nullptr, std::nullopt));
  return Image::estimate_bytes(record) > growth * bytes_of_origin ||
         !has_the_same_kind_of_input(id, origin);
}

}  // namespace

Search::Search(const StartingCases& starts, KnownRegions known, const KernelLog* kernels,
               Random random, int lanes)
    : selection_(starts.selection()),
      known_(std::move(known)),
      kernels_(kernels),
      random_(random),
      lanes_(lanes) {
  for (const auto& [name, cases] : starts.families()) families_.emplace(name, FamilyState{&cases});
}

double Search::FamilyState::mean_seconds() const {
  return cases > 0 ? seconds / cases : seconds_of_a_slow_case;
}

void Search::FamilyState::charge(double lane_seconds) {
  const double weight = std::sqrt(static_cast<double>(starts->size())) * std::log2(2 + news);
  time_used += lane_seconds / weight;
}

// What waits for a lane runs even after the deadline, so it must not be much.
bool Search::lanes_have_enough() const {
  return std::ssize(under_way_) >= lanes_ && seconds_under_way_ >= lanes_ * seconds_ahead_of_a_lane;
}

Search::FamilyState* Search::next_family() {
  FamilyState* next = nullptr;
  for (auto& [name, family] : families_)
    if (!family.has_hung && family.misses < most_misses &&
        (!next || family.time_used < next->time_used))
      next = &family;
  return next;
}

void Search::propose(std::size_t most, const Plan& plan) {
  for (std::size_t planned = 0; planned < most && !deadline_.passed() && !lanes_have_enough();) {
    FamilyState* family = next_family();
    dry_ = family == nullptr;
    if (dry_) return;
    if (propose_one(*family, plan)) {
      ++planned;
      family->misses = 0;
    } else {
      ++family->misses;
    }
  }
}

bool Search::propose_one(FamilyState& family, const Plan& plan) {
  const StartingCases::OfFamily& starts = *family.starts;
  Corpus::Parent* parent =
      family.corpus.empty() || random_.below(3) == 0 ? nullptr : &family.corpus.choose(random_);
  const std::vector<std::string>& of_the_symbol =
      parent ? starts.at(&parent->id.symbol())
             : std::next(starts.begin(), random_.below(std::ssize(starts)))->second;
  const auto from_a_table = [&] {
    return CaseId::parse(of_the_symbol[random_.below(std::ssize(of_the_symbol))]);
  };
  const CaseId origin = parent ? parent->id : from_a_table();
  if (parent) ++parent->tries;
  if (const Tally& so_far = unavailable_[&origin.symbol()];
      so_far.tries >= tries_for_a_missing_symbol && so_far.always())
    return false;

  // A table's case may also run as it is. An invalid step is left out, and the others stay.
  CaseId id = origin;
  const CaseId donor = from_a_table();
  for (Index steps = random_.below(4) + (parent ? 1 : 0); steps > 0; --steps)
    if (CaseId next = mutated(id, donor, random_); !next.objection()) id = std::move(next);
  if (known_.is_closed(id) || may_be_slow(id, origin, most_growth(parent))) return false;
  std::string text = id.text();
  if (!selection_.admits(text)) return false;
  const auto position = plan(std::move(text));
  if (!position) return false;
  // Charged now, or one family would get all the cases that are proposed before a verdict comes.
  under_way_[*position] = {parent, family.mean_seconds()};
  seconds_under_way_ += family.mean_seconds();
  family.charge(family.mean_seconds());
  return true;
}

void Search::learn(Index position, const CaseId& id, const CaseResult& result) {
  const auto taken = under_way_.extract(position);
  const Proposal proposal = taken ? taken.mapped() : Proposal{};
  seconds_under_way_ -= proposal.seconds_charged;
  const auto found = families_.find(id.symbol().family);
  // The tables may have changed before a hunt is resumed.
  if (found == families_.end() || !found->second.starts->contains(&id.symbol())) return;
  FamilyState& family = found->second;
  const double seconds = result.seconds + seconds_beside_a_case;
  ++family.cases;
  family.seconds += seconds;
  family.charge(seconds - proposal.seconds_charged);
  family.news *= std::exp2(-seconds / seconds_that_halve_the_news);
  known_.learn(id, result);
  Tally& so_far = unavailable_[&id.symbol()];
  ++so_far.tries;
  if (result.verdict == Verdict::unavailable) ++so_far.failed;

  if (result.verdict != Verdict::pass) {
    learn_from_failure(family, proposal.parent, id, result);
    return;
  }
  family.corpus.offer_pass(id, result);
  if (taken && kernels_ != nullptr && kernels_->had_a_new_kernel(position)) {
    family.corpus.add_with_a_new_kernel(id, result);
    family.news += news_of_a_kernel;
  }
}

std::string Search::why_given_up(const Symbol& symbol) const {
  const auto family = families_.find(symbol.family);
  return family != families_.end() && family->second.has_hung ? "another case of its family hung"
                                                              : "";
}

void Search::learn_from_failure(FamilyState& family, Corpus::Parent* parent, const CaseId& id,
                                const CaseResult& result) const {
  // A GPU is not hung more often than need be.
  family.has_hung = family.has_hung || result.check == timeout_check;
  if (killed_its_worker(result)) family.charge(seconds_for_a_death);
  const bool counts = fails_the_run(result.verdict, false) ||
                      (result.verdict == Verdict::known && known_.are_entered());
  if (counts && family.corpus.offer_failure(id, result))
    family.news += news_of_a_failure;
  else if (parent)
    parent->tries += tries_for_a_repeated_failure;
}

}  // namespace cuconform
