// Notice: simulate.cpp is part of the test project.

#include "brookgenfiles/physics.h"
#include "show.h"

#include <cstddef>

static_assert(offsetof(Particle, velocity) == 4, "the layout of saved particles");

// The project's own operator.
static float4 operator+(float4 a, float4 b) { return float4(a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w); }

int main() {
    unsigned count = COUNT;
    Particle particles[COUNT];
    for (int i = 0; i < COUNT; ++i) {
        particles[i].mass = 1 << i;
        particles[i].velocity = float4(2 * i, 0, 0, 4);
    }
    float weights[COUNT] = {1, 10, 100, 1000}, scores[COUNT], total;

    brook::Stream<Particle> all(1, &count);
    brook::Stream<float4> velocities(1, &count);
    brook::Stream<float> table(1, &count), scored(1, &count);
    all.read(particles);
    table.read(weights);
    slow(all, float4(3, 0, 0, 0) + float4(5, 0, 0, 0), velocities);
    weigh(velocities, table, scored);
    add(scored, total);
    scored.write(scores);
    show("scores", scores, COUNT);
    show("total", &total, 1);
}
