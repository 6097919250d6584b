/* Notice: particle.h is part of the test project. */
#ifndef PARTICLE_H
#define PARTICLE_H

#include "brook/Stream.h"

#define COUNT 4
#define DAMPING 0.5

typedef struct Particle {
    float mass;
    float4 velocity;
} Particle;

#endif
