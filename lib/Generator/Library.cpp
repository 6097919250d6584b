#include "Generator/Library.h"

namespace brookc::generator {

using namespace ir;

namespace {

Type int4() { return {Scalar::Int, 4}; }

} // namespace

Expr ofVout(Op op, const Expr &vout) {
  return {
      .op = op, .type = op == Op::PushCount ? Scalar::Int : vout.type, .variable = vout.variable};
}

Expr declareShared(Builder &builder, std::string_view name, Type element, unsigned count) {
  element.extents = {count};
  return builder.declare(
      {.name = generated(name), .type = element, .role = Role::Shared, .isStored = true});
}

/// A shared array is passed by reference, and so is an argument that is called `total`.
Expr Library::call(const std::string &name, const Type &result,
                   std::vector<std::pair<const char *, Expr>> arguments, const Definition &define) {
  Function *&function = functions[name];
  if (!function) {
    Builder builder(module, generated(name), result);
    std::vector<Expr> parameters;
    for (const auto &[own, argument] : arguments) {
      Variable parameter{generated(own), argument.type, Role::Constant};
      if (argument.type.isArray()) {
        parameter.role = Role::Array;
        parameter.home = Role::Shared;
      } else if (std::string_view(own) == "total") {
        parameter.role = Role::Output;
      }
      parameters.push_back(builder.parameter(parameter));
    }
    define(builder, parameters);
    function = &builder.function;
  }
  std::vector<Expr> operands;
  operands.reserve(arguments.size());
  for (auto &argument : arguments)
    operands.push_back(std::move(argument.second));
  return makeCall(*function, std::move(operands));
}

Expr Library::locate(Expr index, Expr extents) {
  const Type type = index.type;
  const Type unsignedType = type.size() == 8 ? Scalar::ULong : Scalar::UInt;
  const auto define = [&](Builder &b, std::span<const Expr> parameters) {
    const Expr rest = b.variable("rest", cast(unsignedType, parameters[0]));
    const Expr place = b.declare({generated("place"), int4()});
    for (unsigned axis = 0; axis < 3; ++axis) {
      const Expr extent = cast(unsignedType, part(parameters[1], axis));
      b.when(rest < extent, [&] {
        b.assign(part(place, axis), rest);
        b.leave(place);
      });
      b.assign(part(place, axis), rest % extent);
      b.assign(rest, rest / extent);
    }
    b.assign(part(place, 3), rest);
    b.leave(place);
  };
  return call("locate_" + type.str(), int4(),
              {{"index", std::move(index)}, {"extent", std::move(extents)}}, define);
}

Expr Library::locateBeyond(Expr index, Expr extents) {
  const auto define = [&](Builder &b, std::span<const Expr> parameters) {
    const Expr &extent = parameters[1];
    const Expr given = b.let("given", extent);
    const Expr isFlat = b.variable("is_flat", truth(true));
    for (unsigned axis = 3; axis > 0; --axis) {
      b.assign(isFlat, isFlat && part(given, axis) == 1);
      b.when(isFlat, [&] { b.assign(part(extent, axis - 1), INT32_MAX); });
    }
    b.leave(locate(parameters[0], extent));
  };
  const std::string name = "locate_beyond_" + index.type.str();
  return call(name, int4(), {{"index", std::move(index)}, {"extent", std::move(extents)}}, define);
}

Expr Library::advance(Expr place, Expr extents) {
  const auto define = [](Builder &b, std::span<const Expr> parameters) {
    const Expr &next = parameters[0];
    for (unsigned axis = 0; axis < 4; ++axis) {
      b.assign(part(next, axis), part(next, axis) + 1);
      b.when(axis == 3 ? truth(true) : part(next, axis) < part(parameters[1], axis),
             [&] { b.leave(next); });
      if (axis < 3)
        b.assign(part(next, axis), 0);
    }
  };
  return call("advance", int4(), {{"place", std::move(place)}, {"extent", std::move(extents)}},
              define);
}

Expr Library::ordinal(Expr place, Expr extents) {
  const auto define = [](Builder &b, std::span<const Expr> parameters) {
    Expr number = makeInteger(0, Scalar::Long);
    for (unsigned axis = 4; axis-- > 0;)
      number = number * part(parameters[1], axis) + part(parameters[0], axis);
    b.leave(number);
  };
  return call("ordinal", Scalar::Long,
              {{"place", std::move(place)}, {"extent", std::move(extents)}}, define);
}

Expr Library::offset(const Type &index, Expr place, Expr strides) {
  const auto define = [&](Builder &b, std::span<const Expr> parameters) {
    Expr sum = cast(index, part(parameters[0], 0));
    for (unsigned axis = 1; axis < 4; ++axis)
      sum = sum + part(parameters[0], axis) * cast(index, part(parameters[1], axis - 1));
    b.leave(sum);
  };
  return call("offset_" + index.str(), index,
              {{"place", std::move(place)}, {"stride", std::move(strides)}}, define);
}

Expr Library::resize(Expr position, Expr extents, Expr shape) {
  const auto define = [](Builder &b, std::span<const Expr> parameters) {
    for (unsigned axis = 0; axis < 4; ++axis) {
      const Expr at = part(parameters[0], axis);
      const Expr to = part(parameters[1], axis), from = part(parameters[2], axis);
      b.when(to != from, [&] { b.assign(at, cast(Scalar::ULong, at) * to / from); });
    }
    b.leave(parameters[0]);
  };
  return call("resize", int4(),
              {{"position", std::move(position)},
               {"extent", std::move(extents)},
               {"shape", std::move(shape)}},
              define);
}

/// What each rounding loses is added back at the end.
Expr Library::iterate(Expr from, Expr to, Expr i, Expr n) {
  const auto define = [](Builder &b, std::span<const Expr> parameters) {
    const Expr &start = parameters[0], &number = parameters[2], &count = parameters[3];
    const Expr span = b.let("span", parameters[1] - start);
    const Expr scaled = b.let("scaled", span * number);
    const Expr offset = b.let("offset", scaled / count);
    const Expr sum = b.let("sum", start + offset);
    const Expr added = b.let("added", sum - start);
    const Expr lost = b.let("lost", builtin("fma", {span, number, -scaled}) +
                                        builtin("fma", {-offset, count, scaled}));
    b.leave(sum + (((start - (sum - added)) + (offset - added)) + lost / count));
  };
  return call("iterate", Scalar::Float,
              {{"from", std::move(from)},
               {"to", std::move(to)},
               {"i", cast(Scalar::Float, std::move(i))},
               {"n", cast(Scalar::Float, std::move(n))}},
              define);
}

/// Hillis and Steele's scan, four to a step, between the two halves of `sums`.
Expr Library::scan(Expr sums, Expr value, Expr total, const Expr &threads) {
  const Type type = value.type;
  const auto define = [&](Builder &b, std::span<const Expr> parameters) {
    const Expr &table = parameters[0], thread = threadIndex();
    const Expr side = b.variable("side", makeInteger(0));
    const Expr sum = b.variable("sum", parameters[1]);
    b.evaluate(sharedBarrier());
    b.assign(at(table, thread), sum);
    b.evaluate(sharedBarrier());
    const Expr apart = b.variable("apart", makeInteger(1));
    b.loop(apart < threads, [&] {
      for (int k = 1; k < 4; ++k)
        b.when(thread >= k * apart,
               [&] { b.assign(sum, sum + at(table, side + thread - k * apart)); });
      b.assign(side, threads - side);
      b.assign(at(table, side + thread), sum);
      b.evaluate(sharedBarrier());
      b.assign(apart, apart * 4);
    });
    b.assign(parameters[2], at(table, side + threads - 1));
    b.leave(sum - parameters[1]);
  };
  return call("scan_" + type.str(), type,
              {{"sums", std::move(sums)}, {"value", std::move(value)}, {"total", std::move(total)}},
              define);
}

} // namespace brookc::generator
