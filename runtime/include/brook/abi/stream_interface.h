// Stanford's run-time description of a stream: its field types, and what `->` reaches.
#ifndef BROOK_ABI_STREAM_INTERFACE_H
#define BROOK_ABI_STREAM_INTERFACE_H

#include "export.h"
#include "type_code.h"

namespace brook {

/// One field of an element. The types that Stanford lacks have further values, without names.
// NOLINTBEGIN(bugprone-reserved-identifier)
enum StreamType : int {
  __BRTNONE = -1, ///< Ends a list.
  __BRTFLOAT = 1,
  __BRTFLOAT2,
  __BRTFLOAT3,
  __BRTFLOAT4,
  __BRTFIXED,
  __BRTFIXED2,
  __BRTFIXED3,
  __BRTFIXED4,
  __BRTSHORTFIXED,
  __BRTSHORTFIXED2,
  __BRTSHORTFIXED3,
  __BRTSHORTFIXED4,
  __BRTDOUBLE,
  __BRTDOUBLE2
};
// NOLINTEND(bugprone-reserved-identifier)

namespace abi {
BROOK_API const StreamType *streamTypes(TypeCode type);
}

/// A struct counts as one field of its size, unless the program specialises this for it.
template <class Type> BROOK_INLINE const StreamType *getStreamType(Type * = nullptr) {
  return abi::streamTypes(abi::typeCode<Type>());
}

/// Axes are slowest first here. All but the domain's corners, Read and Write describe the whole
/// stream, even through a view.
class BROOK_API StreamInterface {
public:
#pragma push_macro("NONE")
#pragma push_macro("READ")
#pragma push_macro("WRITE")
#undef NONE
#undef READ
#undef WRITE
  enum USAGEFLAGS : int { NONE = 0, READ = 1, WRITE = 2, READWRITE = 3 };
#pragma pop_macro("NONE")
#pragma pop_macro("READ")
#pragma pop_macro("WRITE")

  unsigned getDimension() const;
  const unsigned *getExtents() const;
  const unsigned *getDomainMin() const;
  const unsigned *getDomainMax() const;
  unsigned long getTotalSize() const;

  unsigned getElementSize() const;
  unsigned getFieldCount() const;
  StreamType getIndexedFieldType(unsigned field) const;

  void Read(const void *from, abi::Location where = abi::Location::caller());
  void Write(void *to, abi::Location where = abi::Location::caller());

  /// A copy in host memory, which releaseData stores back if its flags include WRITE.
  void *getData(unsigned flags);
  void releaseData(unsigned flags);

  /// Graphics interop is not supported, and these report that.
  void *getIndexedFieldRenderData(unsigned field);
  void synchronizeRenderData();

  StreamInterface(const StreamInterface &) = delete;
  StreamInterface &operator=(const StreamInterface &) = delete;

protected:
  StreamInterface() = default;
  ~StreamInterface() = default;
};

/// Brook+'s name for it.
typedef StreamInterface StreamImpl;

} // namespace brook

#endif
