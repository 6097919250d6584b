// Brook's vector types as host code sees them: packed, and aligned like their scalar.
#ifndef BROOK_VECTOR_DATA_TYPE_H
#define BROOK_VECTOR_DATA_TYPE_H

#pragma pack(push)
#pragma pack()

#include "abi/requirements.h"

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;

// CUDA has types of the same names and sizes. If its headers came first, they serve.
#ifndef __VECTOR_TYPES_H__

// NOLINTBEGIN(bugprone-macro-parentheses)

// Missing components are zero. The constructors are templates so that braces may narrow, as in C.
#define BROOK_VECTORS(T)                                                                           \
  struct T##2 {                                                                                    \
    T x, y;                                                                                        \
    constexpr T##2(T a = 0) : x(a), y() {}                                                         \
    template <class ForX, class ForY>                                                              \
    constexpr T##2(ForX a, ForY b) : x(static_cast<T>(a)), y(static_cast<T>(b)) {}                 \
    operator T *() { return &x; }                                                                  \
    operator const T *() const { return &x; }                                                      \
  };                                                                                               \
  struct T##3 {                                                                                    \
    T x, y, z;                                                                                     \
    constexpr T##3(T a = 0) : x(a), y(), z() {}                                                    \
    template <class ForX, class ForY, class ForZ = T>                                              \
    constexpr T##3(ForX a, ForY b, ForZ c = 0)                                                     \
        : x(static_cast<T>(a)), y(static_cast<T>(b)), z(static_cast<T>(c)) {}                      \
    operator T *() { return &x; }                                                                  \
    operator const T *() const { return &x; }                                                      \
  };                                                                                               \
  struct T##4 {                                                                                    \
    T x, y, z, w;                                                                                  \
    constexpr T##4(T a = 0) : x(a), y(), z(), w() {}                                               \
    template <class ForX, class ForY, class ForZ = T, class ForW = T>                              \
    constexpr T##4(ForX a, ForY b, ForZ c = 0, ForW d = 0)                                         \
        : x(static_cast<T>(a)), y(static_cast<T>(b)), z(static_cast<T>(c)), w(static_cast<T>(d)) { \
    }                                                                                              \
    operator T *() { return &x; }                                                                  \
    operator const T *() const { return &x; }                                                      \
  };

// NOLINTEND(bugprone-macro-parentheses)

BROOK_VECTORS(char)
BROOK_VECTORS(uchar)
BROOK_VECTORS(short)
BROOK_VECTORS(ushort)
BROOK_VECTORS(int)
BROOK_VECTORS(uint)
BROOK_VECTORS(long)
BROOK_VECTORS(ulong)
BROOK_VECTORS(float)
BROOK_VECTORS(double)
#undef BROOK_VECTORS

#endif

#pragma pack(pop)
#endif
