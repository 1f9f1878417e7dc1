// geqrfBatched on scaled matrices, and on matrices of low rank; geqrf is right on both.
#include "standalone.hpp"

namespace {

// Each reflector must be unitary, and R must keep the length of each column of A.
template <class T>
bool is_no_qr(const std::vector<T>& input, const std::vector<T>& packed, const std::vector<T>& tau,
              long n) {
  using Wide = std::complex<long double>;
  const long double tolerance = 30 * static_cast<double>(n) * ulp<T>;
  long double largest = 0;
  for (const T& entry : input) largest = std::max(largest, std::abs(Wide(entry)));
  for (long j = 0; j < n; ++j) {
    long double reflector = 1;
    long double before = 0;
    long double after = 0;
    for (long i = 0; i < n; ++i) {
      before += std::norm(Wide(input[i + j * n]) / largest);
      if (i <= j)
        after += std::norm(Wide(packed[i + j * n]) / largest);
      else
        reflector += std::norm(Wide(packed[i + j * n]));
    }
    const Wide t(tau[j]);
    const bool unitary = std::abs(std::norm(t) * reflector - 2 * t.real()) < tolerance;
    const bool same_length = std::abs(std::sqrt(before) - std::sqrt(after)) < tolerance * n;
    if (largest > 0 && (!unitary || !same_length)) return true;
  }
  return false;
}

template <class T>
bool only_the_batched_form_is_wrong(const std::vector<T>& input, int n) {
  const Device<T> a(input);
  const Device<T> tau(n);
  int host_info = 0;
  require(BLAS(T, geqrfBatched)(blas(), n, n, pointer_to(a), n, pointer_to(tau), &host_info, 1));
  require(host_info);
  if (!is_no_qr(input, a.get(), tau.get(), n)) return false;

  const Device<T> again(input);
  const Device<int> info(1);
  int lwork = 0;
  require(SOLVER(T, geqrf_bufferSize)(solver(), n, n, again, n, &lwork));
  const Device<T> work(lwork);
  require(SOLVER(T, geqrf)(solver(), n, n, again, n, tau, work, lwork, info));
  return !is_no_qr(input, again.get(), tau.get(), n);
}

}  // namespace

int main() {
  return in_all_types([]<class T>(T) {
    const int range = std::numeric_limits<Real<T>>::max_exponent - 12;
    int faults = 0;
    for (const int n : {1, 2, 17})
      faults +=
          sweep(letter<T>, "n=" + std::to_string(n) + ", normal entries times 2 to the", -range,
                range, [=](int exponent) {
                  return only_the_batched_form_is_wrong(
                      matrix<T>(n, n, [=](long, long) { return normal_entry<T>(exponent); }), n);
                });
    faults += sweep(letter<T>, "all ones, n", 2, 130, [](int n) {
      return only_the_batched_form_is_wrong(std::vector<T>(long{n} * n, 1), n);
    });
    for (const int rank : {1, 2, 3})
      faults +=
          sweep(letter<T>, "integers of rank " + std::to_string(rank) + ", n", 2, 130,
                [=](int n) { return only_the_batched_form_is_wrong(of_rank<T>(rank, n, n), n); });
    return faults;
  });
}
