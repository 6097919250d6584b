// What every header needs of the compiler.
//
// Programs leave `#pragma pack` switched on, so each header also restores the default packing
// around its own types and its system headers.
#ifndef BROOK_ABI_REQUIREMENTS_H
#define BROOK_ABI_REQUIREMENTS_H

/// Ends the compile with one message, where #error would be followed by hundreds more. Only a
/// missing file is fatal to both GCC and Clang, and GCC does not say where that is named.
#ifdef __clang__
#define BROOK_FATAL_ERROR(message) BROOK_PRAGMA(GCC dependency message)
#else
#define BROOK_FATAL_ERROR(message)                                                                 \
  BROOK_PRAGMA(GCC warning message) BROOK_PRAGMA(GCC dependency message)
#endif
#define BROOK_PRAGMA(text) _Pragma(#text)

#if __cplusplus < 201103L
BROOK_FATAL_ERROR("Brook needs C++11 or later; remove -ansi or -std=, or add -std=gnu++11")
#endif

// clang-format off
#define BROOK_STALE_FILE BROOK_FATAL_ERROR("an old Brook compiler wrote this file, or it uses one's private types; delete the generated files and run brcc again")
// clang-format on

#endif
