// Calls from C++ that brookc never sees are fused as they run.
// RUN: rm -rf %t && mkdir %t && brookc %S/Inputs/kernels.br -o %t/kernels.cpp --header %t/kernels.h
// RUN: %cxx -c -I%t -I%S/Inputs %s -o %t/main.o && %cxx %t/main.o %t/kernels.cpp -lbrook -o %t/main
// DEFINE: %{run} = BRT_PROFILE=1 BRT_OPTIMIZE=eager %t/main
// DEFINE: %{check} = 2>&1 | FileCheck %s --implicit-check-not=brook: --check-prefix
#include "Vector.h"

#include <cstring>
#include <random>
#include <sys/wait.h>
#include <unistd.h>

constexpr unsigned n = 100000;

// RUN: %each-backend '%{run} chain %{check}=CHAIN'
// CHAIN:      22 37
// CHAIN:      calls that ran together:
// CHAIN-NEXT:   1 fill, fill, add, scale, add{{$}}
// CHAIN:      launches: 1{{$}}
// CHAIN-NEXT: peak stream memory: 400000 bytes
static void chain() {
  const Vector result = [] {
    const Vector a(n, 2), b(n, 1);
    return 7 * (a + b) + b;
  }();
  printf("%d %d\n", result.at(0), result.at(1));
}

// A result that the program can still see is stored, and one that it overwrites is not.
// RUN: %each-backend '%{run} overwritten %{check}=OVERWRITTEN'
// OVERWRITTEN: 18 6
// OVERWRITTEN: 1 800000 {{.*}} fill_then_scale_then_scale
// OVERWRITTEN: launches: 1{{$}}
static void overwritten() {
  const Vector a(n, 1), b(n);
  scale(3, a.s, b.s);
  scale(3, b.s, a.s);
  printf("%d %d\n", a.at(1), b.at(1));
}

// The temporary outlives the reduction. It is computed only if the program then looks at it.
// RUN: %each-backend '%{run} dot %{check}=DOT'
// DOT:      500000 -1
// DOT:      launches: 2{{$}}
// DOT-NEXT: peak stream memory: 400000 bytes
// RUN: %each-backend '%{run} dot look %{check}=LOOK'
// LOOK:      500000 8
// LOOK:      launches: 3{{$}}
// LOOK-NEXT: peak stream memory: 800000 bytes
static void dot(bool looks) {
  const Vector a(n, 1);
  a.s.finish();
  const Vector doubled = 2 * a;
  int total = 0;
  sum(doubled.s, total);
  printf("%d %d\n", total, looks ? doubled.at(3) : -1);
}

// RUN: %each-backend '%{run} apart %{check}=APART'
// APART:     neighbours that did not:
// APART-DAG:   1 'fill' and 'mirror': gather 'g' of 'mirror' is gathered, so all of it must exist first
// APART-DAG:   1 'mirror' and 'fill': they run over different shapes
// APART-DAG:   2 'fill' and 'fill': output 'r' of 'fill' holds a result that nothing has read
// APART-DAG:   1 'fill' and 'scale': the host used a stream or waited between them
// APART-DAG:   1 'mirror' and 'fill': output 'r' of 'fill' is overwritten while other elements of it are read
// APART:     launches: 8{{$}}
static void apart() {
  const Vector a(n, 1), b(n), shorter(8);
  mirror(a.s, n - 1, b.s);
  for (int round = 0; round < 3; round++)
    fill(round, shorter.s);
  b.at(0);
  scale(2, a.s, b.s);
  mirror(a.s, 7, shorter.s);
  fill(0, a.s.domain(0, 8));
}

// By default, a loop is fused once it has been seen to repeat.
// RUN: env BRT_RUNTIME=cpu BRT_PROFILE=1 %t/main loop %{check}=LOOP
// LOOP: 41
// LOOP: {{3[6-9]}} scale, add{{$}}
// LOOP: had not yet repeated enough
// RUN: env BRT_RUNTIME=cpu BRT_PROFILE=1 BRT_OPTIMIZE=off %t/main loop %{check}=UNFUSED
// RUN: brookc -fno-fuse %S/Inputs/kernels.br -o %t/unfused.cpp
// RUN: %cxx %t/main.o %t/unfused.cpp -lbrook -o %t/unfused
// RUN: env BRT_RUNTIME=cpu BRT_PROFILE=1 BRT_OPTIMIZE=eager %t/unfused loop %{check}=UNFUSED
// UNFUSED: 41
// UNFUSED: launches: 82{{$}}
static void loop() {
  Vector x(n, 1), step(n, 1);
  for (int round = 0; round < 40; round++) {
    x = 1 * x + step;
    x.s.finish();
  }
  printf("%d\n", x.at(0));
}

// Fused, these need three streams at once, and one by one only two.
// RUN: %each-backend 'BRT_MEMORY_LIMIT=1000000 %{run} tight %{check}=TIGHT'
// TIGHT: 6
// TIGHT: 'add' and 'scale': there was not enough memory to fuse them
static void tight() {
  Vector a(n, 1), b(n, 2), c(n);
  b.s.finish();
  add(a.s, b.s, b.s);
  a = Vector(1);
  scale(2, b.s, c.s);
  printf("%d\n", c.at(0));
}

// Streams of zeros take no memory for a launch that does not fit.
// RUN: %each-backend 'BRT_MEMORY_LIMIT=1700000 %{run} zeros %{check}=ZEROS'
// ZEROS: {{^}}5{{$}}
// ZEROS: there was not enough memory to fuse them
static void zeros() {
  Vector x(n, 5);
  x.s.finish();
  for (int round = 0; round < 8; round++)
    x = x + Vector(n);
  printf("%d\n", x.at(0));
}

// An output that is never stored starts from its old values, though its rows lie apart.
// RUN: %each-backend '%{run} strided %{check}=STRIDED'
// STRIDED: 7 7
// STRIDED: increase, scale, fill
static void strided() {
  unsigned wide[] = {401, 300}, narrow[] = {300, 300};
  const brook::Stream<int> whole(2, wide), zero(2, narrow), result(2, narrow);
  fill(7, whole);
  whole.finish();
  increase(zero, whole.domain(int2(0, 0), int2(300, 300)));
  scale(1, whole.domain(int2(0, 0), int2(300, 300)), result);
  fill(0, zero);
  fill(0, whole);
  std::vector<int> values(90000);
  result.write(values.data());
  printf("%d %d\n", values[300], values[600]);
}

// A loop whose result nothing reads is cut at the ends of its rounds.
// RUN: %each-backend '%{run} timed %{check}=TIMED'
// TIMED: {{[789]}} scale, add, add{{$}}
static void timed() {
  const Vector a(n), t(n), u(n), r(n);
  for (int round = 0; round < 9; round++) {
    scale(2, a.s, t.s);
    add(a.s, t.s, u.s);
    add(u.s, u.s, r.s);
  }
  r.s.finish();
}

// RUN: env BRT_RUNTIME=cpu %{run} table %{check}=TABLE
// TABLE: 12
// TABLE: 'lookUp' and 'scale': 'lookUp' takes a large host array
static void table() {
  static int values[20000] = {0, 0, 6};
  const Vector a(n, 2);
  lookUp(values, a.s, a.s);
  printf("%d\n", (2 * a).at(0));
}

// Planning stops once it has cost more than calls that never repeat could repay.
// RUN: env BRT_RUNTIME=cpu BRT_THREADS=2 BRT_PROFILE=1 %t/main aperiodic %{check}=APERIODIC
// APERIODIC: as on the host
// APERIODIC: the program's calls kept coming in new orders
static void aperiodic() {
  std::minstd_rand random;
  const Vector vectors[] = {{n, 1}, {n, 2}, {n, 3}};
  unsigned expected[] = {1, 2, 3};
  for (int call = 0; call < 5000; call++) {
    const int from = random() % 3, to = (from + 1 + random() % 2) % 3;
    add(vectors[from].s, vectors[to].s, vectors[to].s);
    expected[to] += expected[from];
  }
  puts(unsigned(vectors[1].at(0)) == expected[1] ? "as on the host" : "wrong");
}

// Both processes run the calls that were waiting.
// RUN: env BRT_RUNTIME=cpu BRT_OPTIMIZE=eager %t/main fork %{check}=FORK
// FORK:      child 6
// FORK-NEXT: parent 6
static void forked() {
  const Vector v = 2 * Vector(n, 3);
  const pid_t child = fork();
  waitpid(child, nullptr, 0);
  printf("%s %d\n", child ? "parent" : "child", v.at(0));
}

int main(int count, char **arguments) {
  setvbuf(stdout, nullptr, _IONBF, 0);
  const auto is = [&](const char *name) { return strcmp(arguments[1], name) == 0; };
  is("chain")         ? chain()
  : is("overwritten") ? overwritten()
  : is("dot")         ? dot(count > 2)
  : is("apart")       ? apart()
  : is("loop")        ? loop()
  : is("tight")       ? tight()
  : is("zeros")       ? zeros()
  : is("strided")     ? strided()
  : is("timed")       ? timed()
  : is("table")       ? table()
  : is("aperiodic")   ? aperiodic()
                      : forked();
}
