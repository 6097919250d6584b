// Where generated code finds what a launch was given. libbrook passes an argument block; an
// exported kernel has a parameter for each argument.
#pragma once

#include "Generator/ArgumentLayout.h"
#include "IR/Builder.h"
#include "Schedule/Schedule.h"

namespace brookc::generator {

using ir::Expr;

/// A `parameter` may belong to any copy of the kernel's functions. Shapes are int4s, x first.
class Arguments {
public:
  virtual ~Arguments() = default;

  virtual Expr shape() = 0;
  /// The box of positions that runs, and the number of elements in it.
  virtual Expr begin() = 0;
  virtual Expr end() = 0;
  virtual Expr count() = 0;

  /// The value of a constant, or the bounds of an iterator.
  virtual Expr constant(const ir::Variable &parameter) = 0;
  /// A Buffer that starts at the stream's first element.
  virtual Expr buffer(const ir::Variable &parameter) = 0;
  virtual Expr extents(const ir::Variable &parameter) = 0;
  /// Elements between neighbours along y, z and w, as a long3.
  virtual Expr strides(const ir::Variable &parameter) = 0;
  virtual Expr log() = 0;
};

/// A variable of this role and type points to elements of `element`.
ir::Variable bufferOf(std::string name, const ir::Type &element, bool isConst = false);

/// Declares a Buffer of `element`s that starts at `buffer[offset]`.
Expr rebase(ir::Builder &builder, std::string name, const ir::Type &element, const Expr &buffer,
            ir::Operand offset = 0);

/// The block of <brook/abi/layout.h>, as a struct that has the members that are asked for.
class ArgumentBlock : public Arguments {
public:
  ArgumentBlock(ir::Module &module, const ArgumentLayout &layout);

  const ArgumentLayout &layout;
  ir::Record &record;
  Expr block; ///< The struct. Whoever makes the function sets this, `buffers` and `records`.
  std::vector<Expr> buffers; ///< For each slot.
  Expr records;              ///< The log.
  std::vector<std::optional<schedule::ViewShape>> knownViews;

  Expr shape() override;
  Expr begin() override;
  Expr end() override;
  Expr count() override { return plan(schedule::plan::Count, "count"); }
  Expr constant(const ir::Variable &parameter) override;
  Expr buffer(const ir::Variable &parameter) override { return buffers[layout.slotOf(parameter)]; }
  Expr extents(const ir::Variable &parameter) override;
  Expr strides(const ir::Variable &parameter) override;
  Expr log() override { return records; }

  /// Bytes from the start of a slot's memory to its first element.
  Expr offset(const ir::Variable &parameter);
  /// A long of brk_launch::plan.
  Expr plan(unsigned word, std::string_view name);

private:
  Expr field(const std::string &name, const ir::Type &type, std::size_t offset);
  Expr viewField(const ir::Variable &parameter, const char *name, const ir::Type &type,
                 std::size_t offset);
  std::optional<Expr> known(const ir::Variable &parameter, const ir::Type &type, unsigned first);
};

} // namespace brookc::generator
