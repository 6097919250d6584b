// A kernel's host object, and the calls that brookc places around its uses.
#ifndef BROOK_ABI_KERNEL_H
#define BROOK_ABI_KERNEL_H

#pragma pack(push)
#pragma pack()

#include "iter.h"

namespace brook {
namespace abi {

/// One argument of a call. It points into the caller's full expression.
struct Argument {
  enum Kind : unsigned char { Stream, Value, Array };

  Kind kind;
  bool isTyped = false; ///< A Stream that was passed as a Stream<T>.
  const void *address;  ///< Of a brook::stream, a host variable, or an array's first element.
  // For an Array, what its C++ type tells. A size is zero where it tells nothing.
  TypeCode element;
  unsigned long rowSize;
  unsigned long size;

  constexpr Argument(Kind what, const void *where, TypeCode type = TypeCode(),
                     unsigned long bytesInRow = 0, unsigned long bytes = 0)
      : kind(what), address(where), element(type), rowSize(bytesInRow), size(bytes) {}
};

/// `test` takes what converts to a stream without being one.
struct ConvertsToStream {
  template <class Type> static Type &&given();
  static void takeStream(const stream &);
  static int *ifNotStream(...);
  static void ifNotStream(const stream *);
  template <class Type>
  static auto test(Type &&value)
      -> decltype(takeStream(given<Type>()), *ifNotStream(__builtin_addressof(value)));
};

// Each of the following stands for one kind of parameter in a Kernel's type. `Passed` is what the
// caller's argument converts to, and `argument` describes that to libbrook.

/// An input, an output, a gather without sizes, or a scatter.
struct StreamArg : Argument {
  typedef const StreamArg &Passed;
  static Argument argument(Passed value) { return value; }

  StreamArg(const stream &value) : Argument(Stream, &value) {}
  template <class Type> StreamArg(const ::brook::Stream<Type> &value) : Argument(Stream, &value) {
    isTyped = true;
  }
  /// A class of the program's that converts to a stream, which `converted` then holds.
  template <class Other, class = decltype(ConvertsToStream::test(ConvertsToStream::given<Other>()))>
  // NOLINTNEXTLINE(bugprone-forwarding-reference-overload): a StreamArg converts to no stream.
  StreamArg(Other &&value, stream &&converted = stream()) : Argument(Stream, &converted) {
    const stream &handle = static_cast<Other &&>(value);
    converted = handle;
  }
};

struct IterArg {
  typedef const iter &Passed;
  static Argument argument(const stream &value) { return {Argument::Stream, &value}; }
};

/// The handle is bound to a new stream that holds the result.
struct VoutArg {
  typedef stream &Passed;
  static Argument argument(Passed value) { return {Argument::Stream, &value}; }
};

template <class Type> struct ConstantArg {
  typedef Type Passed;
  static Argument argument(const Type &value) {
    return {Argument::Value, __builtin_addressof(value)};
  }
};

/// A host variable or a stream.
template <class Type> struct ReduceArg : Argument {
  typedef const ReduceArg &Passed;
  static Argument argument(Passed value) { return value; }

  ReduceArg(Type &target) : Argument(Value, __builtin_addressof(target)) {}
  /// Another spelling of the type, such as `long long` for `long`.
  template <class Other, class = typename SameElement<Type, Other>::Yes>
  ReduceArg(Other &target) : Argument(Value, static_cast<void *>(__builtin_addressof(target))) {}
  ReduceArg(const stream &target) : Argument(Stream, &target) {}
};

/// A gather with sizes: a stream or a host array.
struct ArrayArg : Argument {
  typedef const ArrayArg &Passed;
  static Argument argument(Passed value) { return value; }

  ArrayArg(const stream &value) : Argument(Stream, &value) {}
  template <class Type> ArrayArg(const ::brook::Stream<Type> &value) : Argument(StreamArg(value)) {}
  template <class Type, unsigned long Length>
  BROOK_INLINE ArrayArg(const Type (&array)[Length]) : Argument(describe(array, sizeof(array))) {}
  template <class Type> BROOK_INLINE ArrayArg(Type *const &first) : Argument(describe(first, 0)) {}

private:
  static Argument describe(const void *first, unsigned long) { return {Array, first}; }
  template <class Type>
  BROOK_INLINE static Argument describe(const Type *first, unsigned long size) {
    return {Array, first, typeCode<Type>(), 0, size};
  }
  template <class Type, unsigned long Length>
  BROOK_INLINE static Argument describe(const Type (*rows)[Length], unsigned long size) {
    Argument result = describe(reinterpret_cast<const Type *>(rows), size);
    result.rowSize = result.rowSize ? result.rowSize : sizeof(*rows);
    return result;
  }
};

class BROOK_API KernelBase {
public:
  constexpr explicit KernelBase(const KernelInfo *kernel) : description(kernel) {}
  constexpr const KernelInfo *info() const { return description; }

  /// These restrict this thread's next call of the kernel to a box of positions, x first.
  void domainOffset(const uint4 &offset) const;
  void domainSize(const uint4 &size) const;

protected:
  void call(const Argument *arguments) const;

private:
  const KernelInfo *description;
};

template <class... Args> class Kernel : public KernelBase {
public:
  constexpr explicit Kernel(const KernelInfo *kernel) : KernelBase(kernel) {}

  BROOK_INLINE void operator()(typename Args::Passed... values) const {
    const Argument arguments[] = {Args::argument(values)..., {Argument::Value, nullptr}};
    call(arguments);
  }
};

/// A file whose kernels use doubles calls this for one of them as it is loaded, so that the default
/// device is chosen among those that have doubles.
BROOK_API void announceDoubles(const KernelInfo &kernel);

/// A file with kernels calls this as it is unloaded, so that no call of them is left waiting.
BROOK_API void unloadKernels();

/// One of the calls that brookc expects to share a launch.
struct ExpectedCall {
  const char *kernel;
  /// A bit for each parameter whose stream is dead after the last of the calls, as for `discard`.
  unsigned long long deadOutputs;
};

/// This thread's next calls should be these. They wait for the last one, and are fused at first
/// sight if their streams allow it.
BROOK_API void expectCalls(const ExpectedCall *calls, unsigned count);
template <unsigned Count> inline void expectCalls(const ExpectedCall (&calls)[Count]) {
  expectCalls(calls, Count);
}

/// The contents are dead. Unless another handle or view shares them, their memory goes back to the
/// pool, and it is an error to read the stream before it is wholly overwritten.
BROOK_API void discard(stream &dead);

/// A call with an empty stream overwrites nothing, so a hint that counts on the call tests this.
BROOK_API bool hasElements(const stream &);

/// This variable's elements are never used again, and it is an error if they are. It drops its
/// share of them, but keeps its shape and its error state.
BROOK_API void release(stream &dead);

} // namespace abi
} // namespace brook

#pragma pack(pop)
#endif
