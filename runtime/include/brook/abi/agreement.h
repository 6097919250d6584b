// Lets a translated file test that the C++ compiler sees what brookc saw when it built the kernels.
#ifndef BROOK_ABI_AGREEMENT_H
#define BROOK_ABI_AGREEMENT_H

#include "type_code.h"

/// The tokens as a string, with their macros expanded.
#define BROOK_SPELL(...) BROOK_SPELL_EXPANDED(__VA_ARGS__)
#define BROOK_SPELL_EXPANDED(...) #__VA_ARGS__

// A `const float` or an element of a `const` array is no constant expression. But a `const bool`
// that depends on one is, in GCC, and Clang folds it on this request.
#ifdef __clang__
#define BROOK_FOLD(...) (__builtin_constant_p(__VA_ARGS__) ? (__VA_ARGS__) : (__VA_ARGS__))
#else
#define BROOK_FOLD(...) (__VA_ARGS__)
#endif

namespace brook {
namespace abi {

template <class Seen, class Assumed> constexpr bool sameValue(Seen seen, Assumed assumed) {
  return static_cast<long double>(seen) <= static_cast<long double>(assumed) &&
         static_cast<long double>(seen) >= static_cast<long double>(assumed);
}

constexpr bool sameObject(const volatile void *seen, const volatile void *assumed) {
  return seen == assumed;
}

template <class Seen> constexpr bool isNotANumber(Seen seen) { return !sameValue(seen, seen); }

template <class A, class B> struct Identical {
  static constexpr bool value = false;
};
template <class Type> struct Identical<Type, Type> {
  static constexpr bool value = true;
};

/// `FirstOperand() ->* 4 / 2` is 2.5 where `FirstOperand() ->* 2` is 3: no operator binds tighter.
struct FirstOperand {
  template <class Type> constexpr long double operator->*(Type value) const {
    return static_cast<long double>(value) + 1;
  }
};

/// The second and third arguments tell a sum and a quotient that have no parentheses.
template <class Seen, class Product, class Assumed>
constexpr bool sameLiteral(Seen seen, Product zeroTimesSeen, long double oneMore, Assumed assumed) {
  return Identical<Seen, Assumed>::value && sameValue(seen, assumed) &&
         sameValue(zeroTimesSeen, 0) && sameValue(oneMore, FirstOperand()->*assumed);
}

/// Kernels hold an enum as an integer, and a character type as the integer of its size.
template <class Seen, class Assumed> struct SameType {
  static constexpr bool value =
      (__is_enum(Seen) && !__is_class(Assumed) && !Identical<const Assumed, const float>::value &&
       !Identical<const Assumed, const double>::value) ||
      (sizeof(Seen) == sizeof(Assumed) &&
       (Element<Seen>::width != 0 ? Element<Seen>::width == Element<Assumed>::width &&
                                        Element<Seen>::scalar == Element<Assumed>::scalar
                                  : !__is_class(Seen) && !__is_class(Assumed)));
};
template <class Type> struct SameType<Type, Type> {
  static constexpr bool value = true;
};
template <class Seen, class Assumed> struct Alike : SameType<const Seen, const Assumed> {};
template <class Seen, unsigned long Length, class Assumed, unsigned long AssumedLength>
struct Alike<Seen[Length], Assumed[AssumedLength]> {
  static constexpr bool value = Length == AssumedLength && Alike<Seen, Assumed>::value;
};

} // namespace abi
} // namespace brook

#endif
