// A library function as data: its name, and a way to call it that was made from its prototype.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <typeinfo>
#include <utility>

#include "harness/model/library.hpp"
#include "reference/type.hpp"

namespace cuconform {

struct HandleKind;

// A library specialises this for the type of each of its handles, with a member
// `static constexpr const HandleKind* kind`.
template <class Parameter>
struct HandleOf {
  static constexpr std::nullptr_t kind = nullptr;
};
template <class Parameter>
concept Handle = std::is_pointer_v<decltype(HandleOf<Parameter>::kind)>;

// One argument at the moment of the call.
struct Word {
  Index integer = 0;
  void* pointer = nullptr;
  Scalar number = 0;
};

// float and double, and CUDA's complex numbers.
template <class P>
concept Floating = std::floating_point<P> || std::floating_point<decltype(P::y)>;

struct Parameter {
  bool pointer_array;  // T**
  // Of what it points to, through both levels; 0 for void and for opaque types.
  Index element_bytes;
  bool integer_element;
  const std::type_info& (*type)();
  bool enumeration = false;
};

// The legacy API returns no status. Its value counts as a last parameter, as in the later one.
enum class Returns { status, nothing, value };

struct Signature {
  int (*invoke)(void* address, const Word* words);
  std::span<const Parameter> parameters;
  const HandleKind* handle;  // the first parameter, which the harness fills in
  Returns returns;
};

struct Function {
  const char* name;
  const Signature* signature;
  std::optional<Type> type;  // of a typed variant

  Library library() const { return library_of_function(name); }
  // Its sizes and leading dimensions have 64 bits.
  bool is_wide() const {
    const auto asks = library()->conventions.is_wide;
    return asks != nullptr && asks(*this);
  }
};

// A stream or a mode of a handle, which no routine may change.
struct HandleSetting {
  std::string_view name;
  Function get;
  Function set;
};

// Each lane makes one handle of a kind when it first needs it, and keeps it.
struct HandleKind {
  Function create;
  std::optional<Function> set_stream;
  std::optional<Function> select_devices;
  bool has_illegal_values = true;  // the manual says how its routines refuse an argument
  std::optional<Function> destroy;
  std::span<const HandleSetting> settings;
};

// That of a pointer to an opaque type is local to each file, so no shared constant may point to it.
template <class P>
const std::type_info& type_of() {
  return typeid(P);
}

template <class P>
constexpr Parameter describe_parameter() {
  using Pointee = std::remove_pointer_t<P>;
  using Element = std::remove_pointer_t<Pointee>;
  if constexpr (std::is_pointer_v<P> && requires { sizeof(Element); })
    return {std::is_pointer_v<Pointee>, sizeof(Element),
            std::is_integral_v<Element> || std::is_enum_v<Element>, type_of<P>};
  else
    return {std::is_pointer_v<Pointee>, 0, false, type_of<P>, std::is_enum_v<P>};
}

template <class P>
P from_word(const Word& word) {
  if constexpr (std::is_pointer_v<P>)
    return static_cast<P>(word.pointer);
  else if constexpr (std::floating_point<P>)
    return static_cast<P>(word.number.real());
  else if constexpr (Floating<P>)
    return {static_cast<decltype(P::x)>(word.number.real()),
            static_cast<decltype(P::y)>(word.number.imag())};
  else
    return static_cast<P>(word.integer);
}

template <class... Parameters>
struct ParameterList {
  static constexpr std::array<Parameter, sizeof...(Parameters)> described{
      describe_parameter<Parameters>()...};
  static constexpr const HandleKind* handle =
      HandleOf<std::tuple_element_t<0, std::tuple<Parameters..., void>>>::kind;
};

template <class Prototype>
struct SignatureOf;

template <class Result, class... Parameters>
struct SignatureOf<Result(Parameters...)> {
  static constexpr bool has_value = !std::is_enum_v<Result> && !std::is_void_v<Result>;
  using List = std::conditional_t<has_value, ParameterList<Parameters..., Result*>,
                                  ParameterList<Parameters...>>;

  template <std::size_t... i>
  static Result call(void* address, [[maybe_unused]] const Word* words,
                     std::index_sequence<i...> /*unused*/) {
    return reinterpret_cast<Result (*)(Parameters...)>(address)(from_word<Parameters>(words[i])...);
  }
  static int invoke(void* address, const Word* words) {
    constexpr std::index_sequence_for<Parameters...> all;
    if constexpr (std::is_enum_v<Result>)
      return static_cast<int>(call(address, words, all));
    else if constexpr (has_value)
      *from_word<Result*>(words[sizeof...(Parameters)]) = call(address, words, all);
    else
      call(address, words, all);
    return 0;
  }
  static constexpr Returns without_value =
      std::is_void_v<Result> ? Returns::nothing : Returns::status;
  static constexpr Signature value{invoke, List::described, List::handle,
                                   has_value ? Returns::value : without_value};
};

// The variants of one routine, such as its four types. The prototypes stay in the type, so that
// Case::call can hold an argument list against each of them at compile time.
template <class... Prototypes>
struct Routine {
  std::array<Function, sizeof...(Prototypes)> variants;
};

template <class Prototype>
constexpr Routine<Prototype> routine(const char* name, std::optional<Type> type = std::nullopt) {
  return {{Function{name, &SignatureOf<Prototype>::value, type}}};
}

template <class... Prototypes>
constexpr Routine<Prototypes...> variants(const Routine<Prototypes>&... each) {
  return {{each.variants[0]...}};
}

}  // namespace cuconform
