// Judges a product that the user already has, by the checks of cublasLtMatmul. It goes block by
// block, so that a layer needs little memory and every processor helps.
#include <fmt/format.h>

#include <atomic>
#include <mutex>
#include <regex>

#include "harness/commands/check/array_input.hpp"
#include "harness/commands/check/given_output.hpp"
#include "harness/model/parallel.hpp"
#include "harness/platform/resources.hpp"
#include "suites/user_matmul.hpp"

namespace cuconform {
namespace {

constexpr Index entries_in_a_factor_block = 1 << 22;
constexpr Index shortest_block_side = 64;
constexpr Index longest_block_side = 1024;
constexpr double bytes_for_a_block = 1 << 30;

// One way to compute the product. They are tried from the most exact on.
struct Computation {
  ProductTypes types;
  std::string axes;
  bool is_right;
  std::string remark;
};

std::vector<Computation> computations_of(const ProductTypes& types, const std::string& axes) {
  const auto named = [](const char* name) {
    return *types_named_in(fmt::format("types={}", name));
  };
  const auto excused_by = [](std::string_view cause, std::string_view option) {
    return fmt::format("it is only as inexact as {}. If you allowed that, add {}", cause, option);
  };
  if (axes.find("math=") != std::string::npos) return {{types, "", true}};
  if (types.name == "f32" || types.name == "c32") {
    std::vector<Computation> all{
        {types, "", true}, {types, "math=tf32", false, excused_by("TF32 allows", "math=tf32")}};
    if (types.name == "f32")
      all.push_back({named("bf16_bf16_f32"), "math=full_sums", false,
                     excused_by("bfloat16 allows", "types=bf16_bf16_f32")});
    return all;
  }
  if (types.name == "f64" || types.name == "c64") {
    const char* single = types.name == "f64" ? "f32" : "c32";
    return {{types, "", true},
            {named(single), "", false,
             excused_by("single precision allows", fmt::format("types={}", single))}};
  }
  if (types.is_fp8() || size_of(types.d) != 2 || types.compute != Type::f32)
    return {{types, "", true}};
  std::vector<Computation> all{
      {types, "math=full_sums", true},
      {types, "", true,
       "the result is less exact than sums in float32 would give, but only as inexact as 16-bit "
       "partial sums allow. PyTorch permits those by default; add math=full_sums to forbid them"}};
  if (types.d == Type::f16)
    all.push_back({named("f16"), "", false, excused_by("sums in float16 allow", "types=f16")});
  return all;
}

// A 16-bit result shows its type even in a wider file, unless it is all integers.
bool is_really_in(Type narrow, const ArrayFile& result) {
  return result.values.type == narrow ||
         (!holds_only_integers(result.values) && holds_exactly(narrow, result.values));
}

ProductTypes types_of_the_result(const UserMatmul& product, const UserArrays& inputs,
                                 const ArrayFile& result) {
  const ProductTypes types = types_of_the_files(product, inputs);
  const Type stated = result.type.value_or(types.d);
  if (stated == types.d && size_of(types.a) <= 2) return types;
  for (const Type narrow : {stated == Type::f16 ? Type::f16 : Type::bf16, Type::f16}) {
    const bool fits = types.is_fp8() || stated == narrow ||  // autocast rounds the factors
                      std::ranges::all_of(inputs, [&](const auto& input) {
                        return holds_exactly(narrow, input.second.values);
                      });
    if (fits && !is_complex(types.a) && !is_integer(types.a) && is_really_in(narrow, result))
      return types.is_fp8() ? types_for_factors(types.b, types.a, narrow)
                            : types_for_factors(narrow, narrow);
  }
  if (types.is_fp8())
    return types_for_factors(types.b, types.a, stated == Type::f64 ? Type::f32 : stated);
  if (real_of(stated) != Type::f32 || is_integer(types.a)) return types;
  if (size_of(types.a) == 2) return types_for_factors(types.a, types.a, Type::f32);
  const Type single = is_complex(types.a) ? Type::c32 : Type::f32;
  return types_for_factors(single, single);
}

struct ResultBlock {
  Index member;
  Index row;
  Index col;
  Index rows;
  Index cols;
};

class GivenProduct {
 public:
  GivenProduct(const UserMatmul& product, Array result, const ProductTypes& types,
               const std::string& axes)
      : product_(product),
        result_(std::move(result)),
        axes_(axes),
        computations_(computations_of(types, axes)) {}

  // Finds the most exact computation that explains every block.
  void judge() {
    const std::vector<ResultBlock> all = blocks();
    const auto [processors, memory] = Resources::of_this_process();
    lapack::use_one_thread();
    for_each_in_parallel(all.size(),
                         std::clamp(static_cast<int>(memory / bytes_for_a_block), 1, processors),
                         [&](std::size_t i) { judge_block(all[i]); });
  }

  void answer(RoutineAnswer& answer, const std::vector<KnownBug>& bugs, Remarks& remarks) const {
    const Computation* fitting =
        reached_ < computations_.size() ? &computations_[reached_] : nullptr;
    if (fitting && fitting->is_right) {
      if (!fitting->remark.empty()) remarks.notes.insert(fitting->remark);
      return;
    }
    if (!wrong_) throw std::logic_error("no computation fits, and no block failed");
    const auto& [block, id, failure] = *wrong_;
    require_a_right_result(id, matmul_operands(part(block), computations_[0].types, id));
    mark_wrong(answer, id, failure, bugs);
    answer.detail = in_the_users_terms(failure.message, block);
    if (fitting && !answer.known_bug) answer.detail += "; but " + fitting->remark;
  }

 private:
  struct Wrong {
    ResultBlock block;
    CaseId id;
    Failure failure;
  };

  // Of about one size, since a check in norm needs many entries.
  std::vector<ResultBlock> blocks() const {
    // A thin result gains nothing from blocks that outgrow the cache.
    const Index side = std::clamp<Index>(
        std::min({entries_in_a_factor_block / std::max<Index>(product_.depth(), 1), product_.rows(),
                  product_.cols()}),
        shortest_block_side, longest_block_side);
    const auto edges = [&](Index length) {
      const Index count = (length + side - 1) / side;
      std::vector<std::pair<Index, Index>> parts(count);
      for (Index i = 0; i < count; ++i)
        parts[i] = {i * length / count, (i + 1) * length / count - i * length / count};
      return parts;
    };
    std::vector<ResultBlock> all;
    for (Index member = 0; member < product_.batch(); ++member)
      for (const auto& [row, rows] : edges(product_.rows()))
        for (const auto& [col, cols] : edges(product_.cols()))
          all.push_back({member, row, col, rows, cols});
    return all;
  }

  UserMatmul part(const ResultBlock& block) const {
    return product_.part(block.member, block.row, block.col, block.rows, block.cols);
  }

  void judge_block(const ResultBlock& block) {
    const UserMatmul piece = part(block);
    const Array got =
        result_.member(block.member).block(block.row, block.col, block.rows, block.cols);
    for (std::size_t level = reached_; level < computations_.size(); ++level) {
      const Computation& way = computations_[level];
      CaseId id = matmul_case(piece, way.types, "cublasLtMatmul", "c=separate," + way.axes, axes_)
                      .with(axis::types, axis::types.parse(way.types.name));
      id.set_data("given");
      const auto failure =
          failure_of_outputs(id, matmul_operands(piece, way.types, id), {{"D", got.transposed()}});
      if (!failure || (!way.is_right && has_name(failure->symptoms, symptom::lost_to_rounding)))
        return;
      const std::scoped_lock lock(mutex_);
      reached_ = std::max<std::size_t>(reached_, level + 1);
      const bool is_the_last_right_one =
          way.is_right && (level + 1 == computations_.size() || !computations_[level + 1].is_right);
      if (is_the_last_right_one && !wrong_) wrong_ = {block, id, *failure};
    }
  }

  // The check names an entry of the block's transpose.
  std::string in_the_users_terms(const std::string& message, const ResultBlock& block) const {
    std::smatch found;
    if (!std::regex_search(message, found, std::regex(R"(entry \(?(\d+)(?:,(\d+)\))? is|got)")))
      return message;
    Index col = found[1].matched ? std::stol(found[1]) : 0;
    Index row = found[2].matched ? std::stol(found[2]) : 0;
    if (!found[2].matched && block.cols == 1) std::swap(row, col);
    Index offset =
        (block.member * product_.rows() + block.row + row) * product_.cols() + block.col + col;
    std::vector<Index> index = product_.result_shape;
    for (Index axis = std::ssize(index) - 1; axis >= 0; --axis)
      offset /= std::exchange(index[axis], offset % index[axis]);
    return fmt::format("{}out{} is{}", found.prefix().str(),
                       index.empty() ? "" : fmt::format("[{}]", fmt::join(index, ",")),
                       found.suffix().str());
  }

  const UserMatmul& product_;
  Array result_;
  const std::string& axes_;
  std::vector<Computation> computations_;
  std::atomic<std::size_t> reached_ = 0;
  std::mutex mutex_;
  std::optional<Wrong> wrong_;
};

// With the members, rows and columns that the product is computed in.
Array result_as_computed(const UserMatmul& product, Array values) {
  const auto without_ones = [](std::vector<Index> shape) {
    std::erase(shape, 1);
    return shape;
  };
  if (without_ones(values.shape) != without_ones(product.result_shape))
    throw UsageError(fmt::format("wrong shape: the output is {}, and must be {}",
                                 values.shape_text(),
                                 Array{.shape = product.result_shape}.shape_text()));
  if (const auto stack = values.as_stack_of(product.rows(), product.cols())) return *stack;
  // The rows of a stack were joined, which takes C order.
  const Array stack = values.with_two_axes();
  const Index bytes = stack.rows() * stack.cols() * size_of(values.type);
  if (values.strides.back() != 1) {
    const auto copy = std::make_shared<std::vector<std::byte>>(stack.members() * bytes);
    for (Index member = 0; member < stack.members(); ++member)
      stack.member(member).transposed().copy_to(
          {values.type, copy->data() + member * bytes, stack.cols(), stack.rows(), stack.cols()});
    values = {.type = values.type, .owner = copy, .data = copy->data()};
  }
  return {values.type,
          {product.rows(), product.cols()},
          {product.cols(), 1},
          values.owner,
          values.data};
}

}  // namespace

RoutineAnswer judge_given_product(const UserMatmul& product, const UserArrays& inputs,
                                  const ArrayFile& result, const std::string& axes,
                                  const std::vector<KnownBug>& bugs, Remarks& remarks) {
  Array values = result_as_computed(product, result.values);
  const auto named = types_named_in(axes);
  const ProductTypes types = named ? *named : types_of_the_result(product, inputs, result);
  if (is_complex(values.type) && !is_complex(types.d))
    throw UsageError("wrong type: the output is complex, and the factors are real");
  admit_operands(product, inputs, types, remarks);
  if (result.type && result.type != types.d)
    remarks.warnings.insert(fmt::format("the output is {}, and is judged as {}",
                                        name_of(*result.type), name_of(types.d)));

  GivenProduct given(product, std::move(values), types, axes);
  given.judge();
  RoutineAnswer answer{
      product.names[0] == "a" ? "matmul" : "linear", std::string(name_of(types.b)),
      fmt::format("m={},n={},k={}{},types={}", product.rows(), product.cols(), product.depth(),
                  product.batch() > 1 ? fmt::format(",batch={}", product.batch()) : "",
                  types.name)};
  given.answer(answer, bugs, remarks);
  return answer;
}

}  // namespace cuconform
