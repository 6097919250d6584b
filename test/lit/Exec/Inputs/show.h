// Fills streams and prints them, for the execution tests.
#pragma once

#include <brook/abi/stream.h>
#include <initializer_list>
#include <stdio.h>
#include <string.h>
#include <vector>

inline void showValue(long value) { printf(" %ld", value); }
inline void showValue(unsigned long value) { printf(" %lu", value); }
inline void showValue(int value) { printf(" %d", value); }
inline void showValue(unsigned value) { printf(" %u", value); }

// A NaN's sign differs between devices, and fast maths would fold isnan away.
inline void showReal(const char *format, const double &value) {
  char text[40];
  snprintf(text, sizeof text, format, value);
  printf(" %s", strstr(text, "nan") ? "nan" : text);
}
inline void showValue(const float &value) { showReal("%.9g", value); }
inline void showValue(const double &value) { showReal("%.17g", value); }

template <class T> void load(const brook::stream &to, std::initializer_list<T> scalars) {
  streamRead(to, scalars.begin());
}

/// Fills a stream with first, first + 1, ...
template <class T> void loadCounting(const brook::stream &to, int count, int first = 0) {
  std::vector<T> scalars;
  for (int i = 0; i < count; i++)
    scalars.push_back(T(first + i));
  streamRead(to, scalars.data());
}

template <class T> std::vector<T> contents(const brook::stream &of, int count) {
  std::vector<T> scalars(count);
  streamWrite(of, scalars.data());
  return scalars;
}

/// Prints a stream of `count` scalars on one line.
template <class T> void show(const char *label, const brook::stream &values, int count) {
  std::vector<T> scalars = contents<T>(values, count);
  printf("%s:", label);
  for (const T &scalar : scalars)
    showValue(scalar);
  printf("\n");
}

/// Prints a stream of `rows` vectors, each on a numbered line.
template <class T> void showRows(const brook::stream &values, int rows, int width = 4) {
  std::vector<T> scalars = contents<T>(values, rows * width);
  for (int row = 0; row < rows; row++) {
    printf("%d:", row);
    for (int i = 0; i < width; i++)
      showValue(scalars[row * width + i]);
    printf("\n");
  }
}
