#include "harness/commands/check/handover.hpp"

#include "harness/model/text/names.hpp"

namespace cuconform {
namespace {

// By operation and family, each with its glob.
auto& registered_handovers() {
  static std::map<std::pair<std::string_view, std::string_view>, std::pair<Prepare, std::string>>
      handovers;
  return handovers;
}

}  // namespace

Handover::Handover(std::string_view operation, std::string_view family, Prepare prepare,
                   std::string symbols) {
  registered_handovers()[{operation, family}] = {prepare, std::move(symbols)};
}

Prepare handover_to(const Symbol& symbol, std::string_view operation) {
  const auto found = registered_handovers().find({operation, symbol.family});
  if (found == registered_handovers().end()) return nullptr;
  const auto& [prepare, symbols] = found->second;
  return glob_matches(symbols, symbol.name()) ? prepare : nullptr;
}

}  // namespace cuconform
