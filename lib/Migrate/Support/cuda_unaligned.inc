//@ unaligned_char2 unaligned_char4 unaligned_uchar2 unaligned_uchar4
// For members of structs, which CUDA's alignment would move.
typedef char2 __attribute__((aligned(1))) unaligned_char2;
typedef char4 __attribute__((aligned(1))) unaligned_char4;
typedef uchar2 __attribute__((aligned(1))) unaligned_uchar2;
typedef uchar4 __attribute__((aligned(1))) unaligned_uchar4;

//@ unaligned_short2 unaligned_short4 unaligned_ushort2 unaligned_ushort4
// For members of structs, which CUDA's alignment would move.
typedef short2 __attribute__((aligned(2))) unaligned_short2;
typedef short4 __attribute__((aligned(2))) unaligned_short4;
typedef ushort2 __attribute__((aligned(2))) unaligned_ushort2;
typedef ushort4 __attribute__((aligned(2))) unaligned_ushort4;

//@ unaligned_int2 unaligned_int4 unaligned_uint2 unaligned_uint4
// For members of structs, which CUDA's alignment would move.
typedef int2 __attribute__((aligned(4))) unaligned_int2;
typedef int4 __attribute__((aligned(4))) unaligned_int4;
typedef uint2 __attribute__((aligned(4))) unaligned_uint2;
typedef uint4 __attribute__((aligned(4))) unaligned_uint4;

//@ unaligned_float2 unaligned_float4
// For members of structs, which CUDA's alignment would move.
typedef float2 __attribute__((aligned(4))) unaligned_float2;
typedef float4 __attribute__((aligned(4))) unaligned_float4;

//@ unaligned_long2 unaligned_long4 unaligned_ulong2 unaligned_ulong4
// For members of structs, which CUDA's alignment would move.
typedef long2 __attribute__((aligned(8))) unaligned_long2;
typedef long4 __attribute__((aligned(8))) unaligned_long4;
typedef ulong2 __attribute__((aligned(8))) unaligned_ulong2;
typedef ulong4 __attribute__((aligned(8))) unaligned_ulong4;

//@ unaligned_double2 unaligned_double4
// For members of structs, which CUDA's alignment would move.
typedef double2 __attribute__((aligned(8))) unaligned_double2;
typedef double4 __attribute__((aligned(8))) unaligned_double4;
