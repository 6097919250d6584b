#include "Vectorizer/Storage.h"

#include "Support/Text.h"
#include "Vectorizer/Arithmetic.h"
#include "Vectorizer/Vectorizer.h"

#include <bit>

namespace brookc::vectorizer {
namespace {

using ir::Type;

/// A larger object is never in slots, and is not copied whole.
constexpr std::size_t mostScalarsInValue = 1024;
/// With sixteen lanes, this many fill a second-level cache.
constexpr std::size_t mostArrayScalars = 16384;

bool isZero(const Node *node) {
  return node->isLiteral() && node->integer == 0 && std::bit_cast<std::uint64_t>(node->real) == 0;
}

} // namespace

std::size_t Storage::countColumns(const Type &type) {
  if (!type.record)
    return type.width;
  std::size_t count = 0;
  for (const ir::Field &field : type.record->fields)
    count += countColumns(field.type);
  return count;
}

std::size_t Storage::countScalars(const Type &type) {
  std::size_t count = type.record || type.isVoid() ? 0 : type.width;
  if (type.record)
    for (const ir::Field &field : type.record->fields)
      count += countScalars(field.type);
  for (const unsigned extent : type.extents)
    count *= extent;
  return count;
}

void Storage::forEachScalar(const Place &place, const Visitor &visit) {
  const Type &type = place.type;
  if (type.isArray())
    for (unsigned index = 0; index < type.extents.front(); ++index)
      forEachScalar(element(place, builder.integer(index)), visit);
  else if (type.record)
    for (unsigned field = 0; field < type.record->fields.size(); ++field)
      forEachScalar(member(place, field), visit);
  else if (!type.isVoid())
    for (unsigned index = 0; index < type.width; ++index)
      visit(component(place, index));
}

Nodes Storage::zeros(const Type &type) {
  Nodes values;
  forEachScalar({Place::Slots, type}, [&](const Place &scalar) {
    values.push_back(builder.number(0, scalar.type.scalar));
  });
  return values;
}

/// A column holds a Bool, or anything else that is narrow, as an int.
void Storage::addColumns(const Type &type, std::int64_t length, std::vector<Node> &arrays) {
  for (const unsigned extent : type.extents)
    length *= extent;
  if (!type.record)
    arrays.insert(
        arrays.end(), type.width,
        {.kind = Kind::Array, .type = std::max(type.scalar, Scalar::Int), .length = length});
  else
    for (const ir::Field &field : type.record->fields)
      addColumns(field.type, length, arrays);
}

Place Storage::allocate(const void *owner, const Type &type, const Nodes &values, bool isWritten) {
  const std::size_t count = countScalars(type);
  const bool isTable =
      !isWritten && !values.empty() && std::ranges::all_of(values, &Node::isLiteral);
  if (!isTable && count <= mostScalarsInValue && !indexed.contains(owner)) {
    Nodes &slots = builder.slots;
    const Place place{Place::Slots, type, static_cast<unsigned>(slots.size()), owner};
    Nodes all = values.size() == count ? values : zeros(type);
    std::ranges::copy(values, all.begin());
    slots.insert(slots.end(), all.begin(), all.end());
    mostSlots = std::max(mostSlots, slots.size());
    return place;
  }

  if (!isTable)
    arrayScalars += count;
  if (arrayScalars > mostArrayScalars)
    throw Obstacle(format("has more than {} scalars in local arrays", mostArrayScalars));
  Place place{Place::Columns, type, static_cast<unsigned>(columns.size()), owner,
              builder.integer(0)};
  place.pointer.isReadOnly = isTable;
  const auto forEachValue = [&](const std::function<void(const Place &, Node *)> &visit) {
    auto next = values.begin();
    if (!values.empty())
      forEachScalar(place, [&](const Place &scalar) {
        if (next != values.end())
          visit(scalar, *next++);
      });
  };

  std::vector<Node> arrays;
  addColumns(type, 1, arrays);
  if (isTable)
    forEachValue([&](const Place &scalar, Node *value) {
      Node &table = arrays[scalar.first - place.first];
      table.operands.push_back(convert(builder, value, table.type));
    });
  for (Node &array : arrays)
    columns.push_back(isTable ? builder.value(std::move(array)) : builder.effect(std::move(array)));
  if (!isTable)
    forEachValue([&](const Place &scalar, Node *value) {
      if (!isZero(value))
        write(scalar, {value});
    });
  return place;
}

Place Storage::member(Place place, unsigned field) {
  const std::vector<ir::Field> &fields = place.type.record->fields;
  if (place.home == Place::Memory)
    place.pointer.offset += fields[field].offset;
  else
    for (const ir::Field &earlier : std::span(fields).first(field))
      place.first +=
          place.home == Place::Slots ? countScalars(earlier.type) : countColumns(earlier.type);
  place.type = fields[field].type;
  return place;
}

Place Storage::component(Place place, unsigned component) {
  place.type.width = 1;
  if (place.home == Place::Memory)
    place.pointer.offset += std::int64_t{component} * place.type.alignment();
  else
    place.first += component;
  return place;
}

Place Storage::element(Place place, Node *subscript) {
  const std::int64_t extent = place.type.extents.front();
  place.type = place.type.subscripted(1);
  if (place.home == Place::Columns) {
    place.index = builder.apply(
        Op::Add, builder.apply(Op::Multiply, place.index, builder.integer(extent)), subscript);
  } else if (place.home == Place::Memory) {
    const std::size_t axis = place.type.extents.size();
    Node *stride = place.strides.empty()
                       ? builder.integer(static_cast<std::int64_t>(place.type.size()), Scalar::Long)
                       : place.strides[axis];
    place.pointer.advance(builder, subscript, stride);
    place.strides.resize(std::min(place.strides.size(), axis));
  } else if (subscript->isLiteral()) {
    // One that is out of range is in code that cannot run.
    place.first +=
        std::clamp<std::int64_t>(subscript->integer, 0, extent - 1) * countScalars(place.type);
  } else {
    indexed.insert(place.owner);
  }
  return place;
}

Place Storage::inColumn(const Place &scalar) {
  Node *column = columns[scalar.first];
  return {.home = Place::Memory,
          .type = column->type,
          .pointer = {{column, scalar.index, builder.integer(sizeOf(column->type), Scalar::Long)},
                      0,
                      scalar.pointer.isReadOnly}};
}

Node *Storage::loadFromColumn(const Place &scalar) {
  const Node &column = *columns[scalar.first];
  if (!scalar.pointer.isReadOnly || !scalar.index->isLiteral())
    return load(builder, inColumn(scalar).pointer, column.type);
  const auto index = static_cast<std::size_t>(scalar.index->integer);
  return index < column.operands.size() ? &column[index] : builder.number(0, column.type);
}

Nodes Storage::read(const Place &place) {
  const std::size_t count = countScalars(place.type);
  if (count > mostScalarsInValue)
    throw Obstacle(format("copies a struct of more than {} scalars", mostScalarsInValue));
  if (place.home == Place::Slots) {
    const auto slots = std::span(builder.slots).subspan(place.first, count);
    return {slots.begin(), slots.end()};
  }
  Nodes values;
  forEachScalar(place, [&](const Place &scalar) {
    Node *value = place.home == Place::Columns ? loadFromColumn(scalar)
                                               : load(builder, scalar.pointer, scalar.type);
    values.push_back(scalar.type == Scalar::Bool ? convert(builder, value, Scalar::Bool) : value);
  });
  return values;
}

void Storage::write(const Place &place, const Nodes &values) {
  if (place.home == Place::Slots) {
    std::ranges::copy(values, builder.slots.begin() + place.first);
    return;
  }
  std::vector<StoredScalar> scalars;
  auto next = values.begin();
  forEachScalar(place, [&](const Place &scalar) {
    if (place.home == Place::Memory) {
      scalars.push_back({scalar.type, scalar.pointer.offset - place.pointer.offset, *next++});
    } else {
      const Place stored = inColumn(scalar);
      write(stored, {convert(builder, *next++, stored.type.scalar)});
    }
  });
  if (place.home == Place::Memory)
    store(builder, place.pointer, static_cast<std::int64_t>(place.type.size()), scalars);
}

Nodes Storage::roundAsStored(const Type &type, Nodes values) {
  forEachScalar({Place::Slots, type}, [&](const Place &scalar) {
    values[scalar.first] = vectorizer::roundAsStored(builder, values[scalar.first], scalar.type);
  });
  return values;
}

} // namespace brookc::vectorizer
