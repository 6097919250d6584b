// What element code and drivers need of CUDA.
#pragma nv_diag_suppress declared_but_not_referenced, set_but_not_used

typedef long long brk_long;
typedef unsigned long long brk_ulong;

#define BRK_FUNCTION static __device__ __forceinline__
#define BRK_OUTLINED static __device__
#define BRK_GLOBAL
#define BRK_LOCAL
#define BRK_ARGUMENT
#define BRK_RESTRICT __restrict__
#define BRK_UNROLL _Pragma("unroll")
#define BRK_ROLLED _Pragma("unroll 1")
#define BRK_BARRIER(context) __syncthreads()
#define brk_atomic_add(p, v) atomicAdd(p, (unsigned)(v))
#define brk_atomic_min(p, v) atomicMin(p, (unsigned)(v))

#define BRK_KERNEL extern "C" __global__ __launch_bounds__(BRK_GROUP_X *BRK_GROUP_Y)
#if __CUDA_ARCH__ >= 700
#define BRK_BY_VALUE const __grid_constant__
#else
#define BRK_BY_VALUE const
#endif
#define BRK_SHARED __shared__
#define BRK_SHARED_BARRIER() __syncthreads()
#define BRK_THREAD_X ((int)threadIdx.x)
#define BRK_THREAD_Y ((int)threadIdx.y)
#define BRK_GRID_X ((int)blockIdx.x)
#define BRK_GRID_Y ((int)blockIdx.y)
#define BRK_GRID_Z ((int)blockIdx.z)

#if BRK_WIDE
typedef brk_long brk_index;
typedef brk_ulong brk_uindex;
#else
typedef int brk_index;
typedef unsigned brk_uindex;
#endif
