// What `check` must know of the routines besides their records: how an operation hands them a
// user's matrix, and to which of them its rank matters.
#include <fmt/format.h>

#include "harness/commands/check/fitting.hpp"
#include "harness/commands/check/handover.hpp"
#include "harness/commands/check/rank.hpp"
#include "harness/commands/check/type_choice.hpp"
#include "reference/blas.hpp"
#include "reference/lapack.hpp"

namespace cuconform {
namespace {

// geqrf leaves only reflectors. orgqr makes the Q of NumPy's and PyTorch's default, reduced QR.
Handed hand_over_reflectors(std::vector<UserOperand>& operands) {
  const Type type = working_type(operands);
  UserOperand scalars{"tau", {.type = type}};
  for (Matrix& a : operands[0].file.members) {
    const Index steps = std::min(a.rows(), a.cols());
    const Storage packed(type, a);
    const Storage tau(type, steps, 1);
    lapack::geqrf(packed.view(), tau.view());
    scalars.file.members.push_back(tau.view().load());
    a = submatrix(packed.view().load(), 0, 0, a.rows(), steps);
  }
  operands[0].file.type = type;
  operands.push_back(std::move(scalars));
  return {"the reflectors of LAPACK's QR factorisation of A"};
}

// gesvd takes m >= n, so the frameworks decompose a wide matrix by way of its adjoint.
Handed hand_over_tall_matrix(std::vector<UserOperand>& operands) {
  auto& members = operands[0].file.members;
  if (members[0].rows() >= members[0].cols()) return {};
  for (Matrix& a : members) a = apply(Op::adjoint, a);
  return {"the conjugate transpose of A, because it needs m >= n"};
}

Handed hand_over_identity(std::vector<UserOperand>& operands) {
  const auto& members = operands[0].file.members;
  operands.push_back({"B", {std::vector(members.size(), Matrix::identity(members[0].rows()))}});
  return {"the identity as B, which makes its solution the inverse"};
}

void require_as_many_rows(const std::vector<UserOperand>& operands) {
  const Index rows = operands[0].file.members[0].rows();
  if (const Index of_b = operands.at(1).file.members[0].rows(); of_b != rows)
    throw OutsideContract(fmt::format("wrong shape: A has {} rows, and B has {}", rows, of_b));
}

Handed hand_over_a_alone(std::vector<UserOperand>& operands) {
  require_as_many_rows(operands);
  const Type type = working_type(operands);
  operands.resize(1);
  if (working_type(operands) != type) operands[0].file.type = type;
  if (is_complex(type))
    for (Matrix& a : operands[0].file.members) a = as_complex(a);
  return hand_over_tall_matrix(operands);
}

// PyTorch's lstsq solves R X = QᴴB. For a wide A it factors Aᴴ, solves RᴴY = B, and forms X = Q Y.
// Each step gets what LAPACK makes of the steps before it.
class LeastSquaresSteps {
 public:
  explicit LeastSquaresSteps(std::vector<UserOperand> operands) : type(working_type(operands)) {
    right_sides = operands.at(1);
    is_wide = !hand_over_a_alone(operands).change.empty();
    hand_over_reflectors(operands);
    factors = std::move(operands[0]);
    scalars = std::move(operands[1]);
    right_sides.file.type = type;
  }

  Op adjoint() const { return is_complex(type) ? Op::adjoint : Op::transpose; }
  std::string trans(bool adjoined) const {
    return fmt::format("trans={}", letter_of(adjoined ? adjoint() : Op::none));
  }
  Matrix r(std::size_t member) const {
    const Matrix& packed = factors.file.members[member];
    return rounded_to(type, submatrix(packed, 0, 0, packed.cols(), packed.cols()), Part::upper);
  }

  Type type;
  bool is_wide;
  UserOperand factors;
  UserOperand scalars;
  UserOperand right_sides;
};

Handed hand_over_product_with_q(std::vector<UserOperand>& operands) {
  LeastSquaresSteps steps(operands);
  for (std::size_t i = 0; Matrix & b : steps.right_sides.file.members) {
    if (!steps.is_wide) break;
    const Storage r(steps.type, steps.r(i));
    const Storage y(steps.type, b);
    const Storage one(steps.type, Matrix(1));
    blas::call(steps.type, "?trsm", Side::left, Part::upper, steps.adjoint(), Diagonal::stored,
               b.rows(), b.cols(), one.view(), blas::Strided{r.view()}, blas::Strided{y.view()});
    b = submatrix(y.view().load(), 0, 0, steps.factors.file.members[i++].rows(), b.cols());
  }
  steps.right_sides.name = "C";
  operands = {steps.factors, steps.scalars, steps.right_sides};
  return {"the reflectors of LAPACK's QR factorisation", steps.trans(!steps.is_wide)};
}

Handed hand_over_triangular_system(std::vector<UserOperand>& operands) {
  LeastSquaresSteps steps(operands);
  for (std::size_t i = 0; Matrix & b : steps.right_sides.file.members) {
    Matrix& packed = steps.factors.file.members[i];
    if (!steps.is_wide) {
      const Storage c(steps.type, b);
      lapack::ormqr(Side::left, steps.adjoint(), Storage(steps.type, packed).view(),
                    Storage(steps.type, steps.scalars.file.members[i]).view(), c.view());
      b = submatrix(c.view().load(), 0, 0, packed.cols(), b.cols());
    }
    packed = steps.r(i++);
  }
  operands = {steps.factors, steps.right_sides};
  return {"the R of LAPACK's QR factorisation", "uplo=U," + steps.trans(steps.is_wide)};
}

// PyTorch takes gelsBatched only for small matrices, since one block of threads solves each.
Handed hand_over_small_systems(std::vector<UserOperand>& operands) {
  require_as_many_rows(operands);
  const Matrix& a = operands[0].file.members[0];
  operands.at(1).name = "C";
  return {.is_called = a.rows() >= a.cols() && a.rows() <= 256};
}

// CuPy's lstsq works from the reduced SVD.
Handed hand_over_for_reduced_svd(std::vector<UserOperand>& operands) {
  Handed handed = hand_over_a_alone(operands);
  handed.axes = "jobu=S,jobvt=S";
  return handed;
}

const std::array operation_handovers{
    Handover("qr", "orgqr", hand_over_reflectors),
    Handover("svd", "gesvd", hand_over_tall_matrix),
    Handover("inv", "getrs", hand_over_identity),
    Handover("lstsq", "geqrf", hand_over_a_alone, "cusolverDn?geqrf"),
    Handover("lstsq", "ormqr", hand_over_product_with_q),
    Handover("lstsq", "trsm", hand_over_triangular_system, "cublas?trsm_v2"),
    Handover("lstsq", "gels_batched", hand_over_small_systems),
    Handover("lstsq", "gesvd", hand_over_for_reduced_svd, "cusolverDn[SDCZ]gesvd")};

// The sparse solvers, potrs, potri and trtri state their need in their families.
const RankNeeds rank_needs{
    {{{"*geqrf*"}, "A", RankUse::solved_with, "lstsq"},
     {{"*getr[is]*", "*matinv*", "*gesv", "*gels", "*gelsBatched", "*trs[mv]*",
       "cusolverMgPotr[is]"},
      "A",
      RankUse::solved_with},
     {{"*sygv*", "*hegv*"}, "B", RankUse::solved_with},
     {{"*getrf*", "*geqrf*", "*potrf*", "*sytrf", "*hetrf", "*polar"}, "A", RankUse::factored}}};

}  // namespace
}  // namespace cuconform
