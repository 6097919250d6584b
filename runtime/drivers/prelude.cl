// What element code and drivers need of OpenCL C 1.2.
#pragma OPENCL FP_CONTRACT OFF

typedef long brk_long;
typedef ulong brk_ulong;

#ifdef BRK_NO_INLINING
#define BRK_FUNCTION static
#else
#define BRK_FUNCTION static inline __attribute__((always_inline))
#endif
#define BRK_OUTLINED static
#define BRK_GLOBAL __global
#define BRK_LOCAL __local
#define BRK_RESTRICT restrict
#define BRK_UNROLL _Pragma("unroll")
#define BRK_ROLLED _Pragma("unroll 1")
#define BRK_BARRIER(context) barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define brk_atomic_add(p, v) atomic_add(p, (unsigned)(v))
#define brk_atomic_min(p, v) atomic_min(p, (unsigned)(v))

#define BRK_KERNEL __kernel __attribute__((reqd_work_group_size(BRK_GROUP_X, BRK_GROUP_Y, 1)))
#define BRK_BY_VALUE const
#define BRK_SHARED __local
#define BRK_SHARED_BARRIER() barrier(CLK_LOCAL_MEM_FENCE)
#define BRK_THREAD_X ((int)get_local_id(0))
#define BRK_THREAD_Y ((int)get_local_id(1))
#define BRK_GRID_X ((int)get_group_id(0))
#define BRK_GRID_Y ((int)get_group_id(1))
#define BRK_GRID_Z ((int)get_group_id(2))

#if BRK_WIDE
typedef brk_long brk_index;
typedef brk_ulong brk_uindex;
#else
typedef int brk_index;
typedef unsigned brk_uindex;
#endif

#if BRK_ARGUMENTS_IN_BUFFER
#define BRK_ARGUMENT __global
#else
#define BRK_ARGUMENT __private
#endif
