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
#define BROOK_VECTORS(Name, T)                                                                     \
  struct Name##2 {                                                                                 \
    T x, y;                                                                                        \
    constexpr Name##2(T a = 0) : x(a), y() {}                                                      \
    template <class ForX, class ForY>                                                              \
    constexpr Name##2(ForX a, ForY b) : x(static_cast<T>(a)), y(static_cast<T>(b)) {}              \
    operator T *() { return &x; }                                                                  \
    operator const T *() const { return &x; }                                                      \
  };                                                                                               \
  struct Name##3 {                                                                                 \
    T x, y, z;                                                                                     \
    constexpr Name##3(T a = 0) : x(a), y(), z() {}                                                 \
    template <class ForX, class ForY, class ForZ = T>                                              \
    constexpr Name##3(ForX a, ForY b, ForZ c = 0)                                                  \
        : x(static_cast<T>(a)), y(static_cast<T>(b)), z(static_cast<T>(c)) {}                      \
    operator T *() { return &x; }                                                                  \
    operator const T *() const { return &x; }                                                      \
  };                                                                                               \
  struct Name##4 {                                                                                 \
    T x, y, z, w;                                                                                  \
    constexpr Name##4(T a = 0) : x(a), y(), z(), w() {}                                            \
    template <class ForX, class ForY, class ForZ = T, class ForW = T>                              \
    constexpr Name##4(ForX a, ForY b, ForZ c = 0, ForW d = 0)                                      \
        : x(static_cast<T>(a)), y(static_cast<T>(b)), z(static_cast<T>(c)), w(static_cast<T>(d)) { \
    }                                                                                              \
    operator T *() { return &x; }                                                                  \
    operator const T *() const { return &x; }                                                      \
  };

// NOLINTEND(bugprone-macro-parentheses)

#ifdef __CHAR_UNSIGNED__ // As on Arm. A kernel's char is signed everywhere.
BROOK_VECTORS(char, signed char)
#else
BROOK_VECTORS(char, char)
#endif
BROOK_VECTORS(uchar, uchar)
BROOK_VECTORS(short, short)
BROOK_VECTORS(ushort, ushort)
BROOK_VECTORS(int, int)
BROOK_VECTORS(uint, uint)
BROOK_VECTORS(long, long)
BROOK_VECTORS(ulong, ulong)
BROOK_VECTORS(float, float)
BROOK_VECTORS(double, double)
#undef BROOK_VECTORS

#endif

#pragma pack(pop)
#endif
