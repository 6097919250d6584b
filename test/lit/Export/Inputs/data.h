// The inputs of kernels.br, and a printer for its results. Types are plain, to suit every host.
#include <stdio.h>

enum { Maps = 10000 };

struct PlainBody { unsigned char kind; float place[3]; };

static PlainBody bodies[2] = {{1, {0, 5, 0}}, {100, {1, 1, 1}}};
static float image[2][3] = {{1, 2, 3}, {4, 5, 6}}, sums[6];
static int numbers[8] = {1, 2, 3, 4, 5, 6, 7, 8}, mirrored[8], repeated[16];
static int maps[Maps][2], composed[2][2];

static void prepare() {
  for (int i = 0; i < Maps; ++i) {
    maps[i][0] = i % 7 ? 1 : -1;
    maps[i][1] = i % 10;
  }
}

static void show(int pushes) {
  for (const PlainBody &body : bodies)
    printf("body %d at %g %g %g\n", body.kind, body.place[0], body.place[1], body.place[2]);
  printf("sums");
  for (float sum : sums) printf(" %g", sum);
  printf("\ncomposed %d %d, %d %d\nmirrored", composed[0][0], composed[0][1], composed[1][0], composed[1][1]);
  for (int number : mirrored) printf(" %d", number);
  printf("\nrepeated");
  for (int i = 0; i < pushes; ++i) printf(" %d", repeated[i]);
  printf("\n");
}
