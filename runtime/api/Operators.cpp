// Stanford's stream operators. Their definitions are serial, so they run on the host.
#include "brook/abi/operators.h"

#include "api/Guard.h"
#include "call/Format.h"
#include "call/Signature.h"
#include "stream/Copy.h"

#include <cmath>
#include <cstdio>
#include <cstring>
#include <utility>

namespace brook::rt {
namespace {

using abi::Role;

std::string printedNumber(long double value) {
  if (std::isnan(value))
    return "NaN";
  if (std::isinf(value))
    return "inf";
  return formatNumber("%3.2Lf", std::fabs(value) < 1e-6 ? 0 : value);
}

void print(const Handle &whole, const Subject &subject) {
  const std::vector<std::byte> elements = hostCopy(whole, subject);
  const Type &type = whole.storage().type();
  std::vector<abi::Field> scalars = type.scalars;
  if (type.isOpaque()) {
    if (type.size % sizeof(float))
      throw Error(BR_ERROR_NOT_SUPPORTED, concat("the fields of ", type.name,
                                                 " are unknown until a kernel uses the stream"));
    warn(subject, concat("no kernel has used this stream of ", type.name,
                         " yet, so its fields are printed as floats"));
    for (unsigned offset = 0; offset < type.size; offset += sizeof(float))
      scalars.push_back({abi::Scalar::Float, 1, offset});
  }

  const std::size_t rowSize = std::size_t(whole.shape().extent[0]) * type.size;
  const bool isBraced = scalars.size() > 1;
  for (std::size_t row = 0; row < elements.size(); row += rowSize) {
    std::string line;
    for (std::size_t at = row; at < row + rowSize; at += type.size) {
      const char *separator = isBraced ? "{" : "";
      for (const abi::Field &field : scalars)
        line += std::exchange(separator, ", ") +
                printedNumber(loadScalar(field.scalar, &elements[at + field.offset]));
      line += isBraced ? "}" : " ";
    }
    std::puts(line.c_str());
  }
}

/// The element type of an operator's streams, which `op` must take and give.
const Type &operandType(const abi::KernelInfo &op) {
  const Signature &signature = signatureOf(op);
  const Call call{op, nullptr};
  if (op.parameterCount != 2 || !call.find(Role::Reduce) || !call.find(Role::Input) ||
      signature.types[0] != signature.types[1])
    throw Error(BR_ERROR_INVALID_PARAMATER,
                concat("'", op.name, "' is not a reduction with just two parameters of one type"));
  return *signature.types[0];
}

/// For each element of `index`, the row-major index in `source` that it names.
std::vector<std::size_t> resolve(const Handle &index, const Shape &source, const Subject &subject) {
  const std::vector<std::byte> elements = hostCopy(index, subject);
  const Type &type = index.storage().type();
  if (type.isStruct || type.scalars.size() < source.rank)
    throw Error(
        BR_ERROR_INVALID_PARAMATER,
        concat("an index of type ", type.name, " cannot subscript the source ", describe(source)));

  std::vector<std::size_t> positions(elements.size() / type.size);
  for (std::size_t p = 0; p < positions.size(); ++p)
    for (unsigned axis = source.rank; axis-- > 0;) {
      const abi::Field &field = type.scalars[axis];
      const long double given = loadScalar(field.scalar, &elements[p * type.size + field.offset]);
      const long double rounded = std::trunc(given + 0.5L);
      if (!(rounded >= 0 && rounded < source.extent[axis]))
        throw Error(BR_ERROR_INVALID_PARAMATER,
                    concat("index ", formatNumber("%Lg", given), " at element ",
                           describePosition(index.shape(), std::int64_t(p)),
                           " is outside the source ", describe(source)));
      positions[p] = positions[p] * source.extent[axis] + std::size_t(rounded);
    }
  return positions;
}

/// What the gather and scatter operators share: checked arguments, copied to the host.
struct IndexedOperands {
  IndexedOperands(const Handle &to, const Handle &index, const Handle &from,
                  const abi::KernelInfo &op, const Subject &subject) {
    const Type &type = operandType(op);
    size = type.size;
    checkWritable(to, "the destination");
    index.storage().checkReadable("the index");
    from.storage().checkReadable("the source");
    for (const Handle *stream : {&to, &from})
      if (!stream->storage().accept(type))
        throw Error(BR_ERROR_INVALID_PARAMATER,
                    concat("'", op.name, "' has element type ", type.name,
                           ", but was given a stream of ", stream->storage().type().name));
    if (index.shape().extent != to.shape().extent)
      throw Error(BR_ERROR_INVALID_PARAMATER,
                  concat("the index is ", describe(index.shape()), ", but the destination is ",
                         describe(to.shape())));
    positions = resolve(index, from.shape(), subject);
    source = hostCopy(from, subject);
  }

  std::byte *sourceOf(std::size_t p) { return &source[positions[p] * size]; }

  std::size_t size;
  std::vector<std::size_t> positions;
  std::vector<std::byte> source;
};

} // namespace
} // namespace brook::rt

using namespace brook::rt;
using brook::stream;

bool finite_float(float value) { return std::isfinite(value); }
bool isinf_float(float value) { return std::isinf(value); }
bool isnan_float(float value) { return std::isnan(value); }

void streamPrint(const stream &values, bool, brook::abi::Location where) {
  const Subject subject{"streamPrint", where};
  const Handle &handle = Handle::of(values);
  attempt(subject, handle, brook::BR_ERROR_WRITE, Blame::Flag,
          [&] { print(Handle::of(wholeStream(handle)), subject); });
}

void streamGatherOp(const stream &to, const stream &index, const stream &from,
                    const brook::abi::KernelBase &op, brook::abi::Location where) {
  const Subject subject{"streamGatherOp", where};
  const Handle &destination = Handle::of(to);
  const Handle &source = Handle::of(from);
  flushHeldCalls(source);
  flushHeldCalls(Handle::of(index));
  attempt(subject, destination, brook::BR_ERROR_KERNEL, Blame::Fail, [&] {
    IndexedOperands operands(destination, Handle::of(index), source, *op.info(), subject);
    std::vector<std::byte> gathered(operands.positions.size() * operands.size);
    for (std::size_t p = 0; p < operands.positions.size(); ++p) {
      std::byte *old = &gathered[p * operands.size];
      std::memcpy(old, operands.sourceOf(p), operands.size);
      combineOnHost(*op.info(), operands.sourceOf(p), old);
    }
    copyFromHost(source, operands.source.data(), subject);
    copyFromHost(destination, gathered.data(), subject);
  });
}

void streamScatterOp(const stream &to, const stream &index, const stream &from,
                     const brook::abi::KernelBase &op, brook::abi::Location where) {
  const Subject subject{"streamScatterOp", where};
  const Handle &destination = Handle::of(to);
  flushHeldCalls(Handle::of(from));
  flushHeldCalls(Handle::of(index));
  attempt(subject, destination, brook::BR_ERROR_KERNEL, Blame::Fail, [&] {
    IndexedOperands operands(destination, Handle::of(index), Handle::of(from), *op.info(), subject);
    std::vector<std::byte> folded = hostCopy(destination, subject);
    for (std::size_t p = 0; p < operands.positions.size(); ++p)
      combineOnHost(*op.info(), &folded[p * operands.size], operands.sourceOf(p));
    copyFromHost(destination, folded.data(), subject);
  });
}

void brook::abi::extentsOf(const stream &of, float *xFirst) {
  const unsigned rank = of->getDimension();
  for (unsigned axis = 0; axis < maxRank; ++axis)
    xFirst[axis] = axis < rank ? float(of->getExtents()[rank - 1 - axis]) : 0;
}

void brook::abi::readElement(const stream &from, void *to, const Shape &position) {
  const Subject subject{"readItem"};
  const Handle &handle = Handle::of(from);
  attempt(subject, handle, BR_ERROR_WRITE, Blame::Flag, [&] {
    handle.storage().checkReadable("the stream");
    std::vector<std::int64_t> start, end;
    for (unsigned i = position.rank; i-- > 0;) {
      start.push_back(position.extents[i]);
      end.push_back(position.extents[i] + 1);
    }
    copyToHost(to, Handle::of(handle.domain(start, end)), subject);
  });
}
