// The loops of a CpuLoops. cpu_driver.inc includes this once for each instruction set, with
// BRK_LOOP set to the attributes that select it.
//
// Compilers trust `restrict` only on the parameters of a function that is not inlined, so each
// entry unpacks its pointers and calls one.

BRK_LOOP void runElements(BRK_SLOTS(BRK_DECLARE_SLOT) void *__restrict operands,
                          const ::brook::abi::CpuRun &run) {
  BRK_DECLARE_CONTEXT
  BRK_VOUTS(BRK_LOAD_CURSOR)
  for (int i = 0, count = run.count, x = run.position[0]; i < count; ++i) {
    BRK_LOAD_ELEMENTS
    BRK_VOUTS(BRK_SET_CURSOR)
    brk_element(&context, &elements);
    BRK_VOUTS(BRK_ADVANCE_CURSOR)
    BRK_STORE_ELEMENTS
  }
  BRK_VOUTS(BRK_STORE_CURSOR)
}

static void run(const ::brook::abi::CpuRun &run) {
  runElements(BRK_SLOTS(BRK_PASS_SLOT) run.operands, run);
}

#if defined(BRK_INTERIOR) && BRK_LOOPS_ARE_FAST
BRK_LOOP void runInteriorElements(BRK_SLOTS(BRK_DECLARE_SLOT) void *__restrict operands,
                                  const ::brook::abi::CpuRun &run) {
  BRK_DECLARE_CONTEXT
  for (int i = 0, count = run.count, x = run.position[0]; i < count; ++i) {
    BRK_LOAD_ELEMENTS
    brk_interior_element(&context, &elements);
    BRK_STORE_ELEMENTS
  }
}

static void runInterior(const ::brook::abi::CpuRun &run) {
  runInteriorElements(BRK_SLOTS(BRK_PASS_SLOT) run.operands, run);
}
#else
constexpr decltype(nullptr) runInterior = nullptr;
#endif

#ifdef BRK_REDUCTION
BRK_LOOP void foldOperands(BRK_SLOTS(BRK_DECLARE_SLOT) brk_operand *__restrict into,
                           const brk_operand *__restrict from, const ::brook::abi::CpuRun &run,
                           const ::brook::abi::CpuFold &fold) {
  BRK_DECLARE_CONTEXT
  const brk_long across = fold.across, along = fold.along;
  for (int i = 0, count = fold.count, length = fold.length; i < count; ++i) {
    brk_operand value = from[i * across];
    for (int k = 1; k < length; ++k)
      brk_combine(&context, &value, &from[i * across + k * along]);
    into[i] = value;
  }
}

BRK_LOOP void combineOperands(BRK_SLOTS(BRK_DECLARE_SLOT) brk_operand *__restrict into,
                              const brk_operand *__restrict from, const ::brook::abi::CpuRun &run,
                              int count) {
  BRK_DECLARE_CONTEXT
  for (int i = 0; i < count; ++i) {
    brk_operand value = into[i];
    brk_combine(&context, &value, &from[i]);
    into[i] = value;
  }
}

static void fold(const ::brook::abi::CpuRun &run, const ::brook::abi::CpuFold &fold) {
  foldOperands(BRK_SLOTS(BRK_PASS_SLOT) static_cast<brk_operand *>(fold.into),
               static_cast<const brk_operand *>(fold.from), run, fold);
}

static void combine(const ::brook::abi::CpuRun &run, const ::brook::abi::CpuFold &fold) {
  combineOperands(BRK_SLOTS(BRK_PASS_SLOT) static_cast<brk_operand *>(fold.into),
                  static_cast<const brk_operand *>(fold.from), run, fold.count);
}
#else
constexpr decltype(nullptr) fold = nullptr, combine = nullptr;
#endif

#undef BRK_LOOP
#undef BRK_LOOPS_ARE_FAST
