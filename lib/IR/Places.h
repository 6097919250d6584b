// Questions about array accesses that lowering and printing both ask.
#pragma once

#include "IR/Module.h"

namespace brookc::ir {

/// Whether `expr` is a gather or scatter, or some of its rows, as opposed to part of one element.
bool isStreamView(const Expr &expr);

/// Whether `expr` is an element of a gather or scatter, or part of one.
bool isInStream(const Expr &expr);

/// Where the variable that `place` is part of lives: Local, Shared or Global.
Role homeOf(const Expr &place);

/// Whether other instances, or the host, can see a write to `place`.
bool isPublic(const Expr &place);

/// Whether `expr` is a variable, or no more than a part or conversion of one.
bool isCheapToRepeat(const Expr &expr);

/// The int that bounds operand number `operand` of an Index whose subscripts are all scalars.
Expr extentOf(const Expr &index, unsigned operand);

/// Whether the int `subscript` is at least zero and below `extent`.
Expr makeRangeTest(Expr subscript, Expr extent);

/// Makes `effect` happen only under `condition`. An atomic that does not happen yields zero.
Expr makeGuarded(Expr condition, Expr effect);

} // namespace brookc::ir
