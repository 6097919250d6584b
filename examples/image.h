// Binary Netpbm images, which most viewers open: grey (.pgm) and colour (.ppm).
#pragma once

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <vector>

struct Image {
  Image(int width, int height, int channels)
      : width(width), height(height), channels(channels), bytes(1L * width * height * channels) {}

  int width, height, channels;
  std::vector<unsigned char> bytes;
};

inline void writeImage(const Image &image, const char *path) {
  FILE *file = fopen(path, "wb");
  if (!file ||
      fprintf(file, "P%d\n%d %d\n255\n", image.channels == 1 ? 5 : 6, image.width, image.height) <
          0 ||
      fwrite(image.bytes.data(), image.bytes.size(), 1, file) != 1 || fclose(file) != 0) {
    perror(path);
    exit(1);
  }
  printf("wrote %s, %d x %d\n", path, image.width, image.height);
}

/// The next number in a header, or 0.
inline int readHeaderNumber(FILE *file) {
  char comment[2];
  while (fscanf(file, " %1[#]%*[^\n]", comment) == 1)
    continue;
  int number = 0;
  return fscanf(file, "%5d", &number) == 1 ? number : 0;
}

inline Image readGreyImage(const char *path) {
  FILE *file = fopen(path, "rb");
  if (!file) {
    perror(path);
    exit(1);
  }
  if (fgetc(file) == 'P' && fgetc(file) == '5') {
    const int width = readHeaderNumber(file);
    const int height = readHeaderNumber(file);
    if (width > 0 && height > 0 && readHeaderNumber(file) == UCHAR_MAX && fgetc(file) != EOF) {
      Image image(width, height, 1);
      if (fread(image.bytes.data(), image.bytes.size(), 1, file) == 1 && fclose(file) == 0)
        return image;
    }
  }
  fprintf(stderr, "%s: not a whole, binary, 8-bit PGM image\n", path);
  exit(1);
}
