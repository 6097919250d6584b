#include "Transforms/Passes.h"

namespace brookc::transforms {
namespace {

using namespace ir;

class PositionPasser {
public:
  PositionPasser(Function &function, Module &module) : function(function), module(module) {}

  void visit(Expr &expr) {
    if (expr.op == Op::Instance)
      expr = parameterFor(nullptr);
    else if (expr.op == Op::IndexOf)
      expr = indexOf(expr.variable);
    else if (expr.op == Op::Call)
      completeCall(expr);
  }

private:
  Expr parameterFor(Variable *stream) {
    for (Variable *parameter : function.parameters)
      if (parameter->role == Role::Position && parameter->standsFor == stream)
        return makeReference(*parameter);
    Variable &parameter = module.addVariable({.name = stream ? stream->name + "_index" : "instance",
                                              .type = {stream ? Scalar::Float : Scalar::Int, 4},
                                              .role = Role::Position,
                                              .standsFor = stream});
    function.parameters.push_back(&parameter);
    return makeReference(parameter);
  }

  /// Only an input can be resized, so anything else is at the instance's own position.
  Expr indexOf(Variable *stream) {
    if (stream && (stream->role == Role::Input || stream->role == Role::Iterator))
      return parameterFor(stream);
    return makeConvert(parameterFor(nullptr), {Scalar::Float, 4});
  }

  void completeCall(Expr &call) {
    const auto &parameters = call.callee->parameters;
    for (const Variable *hidden : dropFirst(parameters, call.operands.size())) {
      if (!hidden->standsFor) {
        call.operands.push_back(parameterFor(nullptr));
        continue;
      }
      const Expr *argument =
          &call[std::ranges::find(parameters, hidden->standsFor) - parameters.begin()];
      while (argument->op == Op::Convert)
        argument = &(*argument)[0];
      call.operands.push_back(indexOf(argument->op == Op::Variable ? argument->variable : nullptr));
    }
  }

  Function &function;
  Module &module;
};

} // namespace

void passPositions(Function &function, const PassContext &context) {
  PositionPasser passer(function, context.module);
  forEachExpr(function.body, [&](Expr &expr) { passer.visit(expr); });
}

} // namespace brookc::transforms
