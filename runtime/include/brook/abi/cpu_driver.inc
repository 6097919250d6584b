// Follows a kernel's C++ text, inside its namespace. Defines brk_entries, and undefines the text's
// macros, ready for the next kernel. Each stream parameter has a slot, and the text gives:
//
//   BRK_SLOTS, BRK_INPUTS, BRK_OUTPUTS, BRK_KEPT_OUTPUTS, BRK_VOUTS   X(n) for each such slot n
//   brk_stored<n>, brk_argument_block, brk_context                    types, in the host's layout
//   brk_elements                       s<n> for each input and output
//   brk_element(context, elements)     computes one element
//
// With BRK_VOUT, elements have cursor<n>, where the pushes go or -1 to store none, and count<n>.
// With BRK_REDUCTION, they have a brk_operand, and brk_combine(context, earlier, later) folds two.
// With BRK_INTERIOR, brk_interior_element is faster than brk_element wherever brk_guards hold.
// BRK_GROUPS is defined for a kernel with a GroupSize.

#ifdef BRK_GROUPS
// Instances see each other's scatters across a barrier, so these pointers are not restricted.
#define BRK_DECLARE_SLOT(n) char *slot##n,
#define BRK_JOIN_GROUP                                                                             \
  context.group = run.group;                                                                       \
  context.shared = run.group->shared;                                                              \
  context.inGroup = run.inGroup;
#define BRK_STORES_OUTPUTS true
#else
#define BRK_DECLARE_SLOT(n) char *__restrict slot##n,
#define BRK_JOIN_GROUP
#ifdef BRK_VOUT
#define BRK_STORES_OUTPUTS !run.onlyCounts
#else
#define BRK_STORES_OUTPUTS true
#endif
#endif

#ifdef BRK_REDUCTION
#define BRK_STORE_OPERAND static_cast<brk_operand *>(operands)[i] = elements.operand;
#else
#define BRK_STORE_OPERAND
#endif

#ifndef BRK_DECLARE_CONTEXT
#define BRK_PASS_SLOT(n) run.data[n],
#define BRK_BIND_SLOT(n) context.data[n] = slot##n;
// A private copy of the arguments cannot trap or change, so its fields stay in registers.
#define BRK_DECLARE_CONTEXT                                                                        \
  const brk_argument_block arguments = *static_cast<const brk_argument_block *>(run.arguments);    \
  brk_context context = brk_context();                                                             \
  context.arguments = &arguments;                                                                  \
  context.log = run.log;                                                                           \
  context.position[1] = run.position[1];                                                           \
  context.position[2] = run.position[2];                                                           \
  context.position[3] = run.position[3];                                                           \
  BRK_SLOTS(BRK_BIND_SLOT)                                                                         \
  BRK_JOIN_GROUP

#define BRK_LOAD_SLOT(n) elements.s##n = reinterpret_cast<const brk_stored##n *>(slot##n)[i];
#define BRK_LOAD_ELEMENTS                                                                          \
  brk_elements elements;                                                                           \
  context.position[0] = x + i;                                                                     \
  BRK_INPUTS(BRK_LOAD_SLOT)                                                                        \
  BRK_KEPT_OUTPUTS(BRK_LOAD_SLOT)

#define BRK_STORE_SLOT(n) reinterpret_cast<brk_stored##n *>(slot##n)[i] = elements.s##n;
#define BRK_STORE_ELEMENTS                                                                         \
  if (BRK_STORES_OUTPUTS) {                                                                        \
    BRK_OUTPUTS(BRK_STORE_SLOT)                                                                    \
    BRK_STORE_OPERAND                                                                              \
  }

#define BRK_LOAD_CURSOR(n) brk_long cursor##n = run.cursors[n];
#define BRK_SET_CURSOR(n) elements.cursor##n = run.onlyCounts ? -1 : cursor##n;
#define BRK_ADVANCE_CURSOR(n) cursor##n += elements.count##n;
#define BRK_STORE_CURSOR(n) run.cursors[n] = cursor##n;
#endif

namespace brk_portable {
#if BRK_CPU_ADDS_AVX2
// Only old processors come here. Compiling for size takes much less time.
#define BRK_LOOP static __attribute__((noinline, cold))
#define BRK_LOOPS_ARE_FAST 0
#else
#define BRK_LOOP static __attribute__((noinline))
#define BRK_LOOPS_ARE_FAST 1
#endif
#include "cpu_loops.inc"
} // namespace brk_portable

#if BRK_CPU_ADDS_AVX2
namespace brk_avx2 {
#define BRK_LOOP static __attribute__((noinline, target("avx2,fma")))
#define BRK_LOOPS_ARE_FAST 1
#include "cpu_loops.inc"
} // namespace brk_avx2
#endif

#ifdef BRK_INTERIOR
constexpr const ::brook::abi::Guards *brk_interior = &brk_guards;
#else
constexpr decltype(nullptr) brk_interior = nullptr;
#endif

const ::brook::abi::CpuEntries brk_entries = {
    {brk_portable::run, brk_portable::runInterior, brk_portable::fold, brk_portable::combine},
#if BRK_CPU_ADDS_AVX2
    {brk_avx2::run, brk_avx2::runInterior, brk_avx2::fold, brk_avx2::combine},
#else
    {nullptr, nullptr, nullptr, nullptr},
#endif
    brk_interior};

#undef BRK_DECLARE_SLOT
#undef BRK_JOIN_GROUP
#undef BRK_STORES_OUTPUTS
#undef BRK_STORE_OPERAND

#undef BRK_SLOTS
#undef BRK_INPUTS
#undef BRK_OUTPUTS
#undef BRK_KEPT_OUTPUTS
#undef BRK_VOUTS
#undef BRK_GROUPS
#undef BRK_REDUCTION
#undef BRK_VOUT
#undef BRK_INTERIOR
