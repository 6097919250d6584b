#include "IR/Arguments.h"

namespace brookc::ir {

Type iteratorBoundsType() {
  Type corner = Scalar::Float;
  corner.extents = {4};
  static const Record &record =
      *new Record{.name = "iterator",
                  .fields = {{"from", corner, 0}, {"to", corner, 16}, {"rank", Scalar::Int, 32}},
                  .size = 36,
                  .alignment = 4};
  return Type(&record);
}

brook::abi::Scalar abiScalarOf(const Type &type) {
  using Abi = brook::abi::Scalar;
  if (type.encoding != Encoding::Plain)
    return type.encoding == Encoding::Fixed ? Abi::Fixed : Abi::ShortFixed;
  switch (type.scalar) {
  case Scalar::Char:
    return Abi::Char;
  case Scalar::Short:
    return Abi::Short;
  case Scalar::UShort:
    return Abi::UShort;
  case Scalar::Int:
    return Abi::Int;
  case Scalar::UInt:
    return Abi::UInt;
  case Scalar::Long:
    return Abi::Long;
  case Scalar::ULong:
    return Abi::ULong;
  case Scalar::Float:
    return Abi::Float;
  case Scalar::Double:
    return Abi::Double;
  default:
    return Abi::UChar;
  }
}

} // namespace brookc::ir
