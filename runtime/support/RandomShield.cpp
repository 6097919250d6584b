#include "support/RandomShield.h"

namespace brook::rt {

static constinit thread_local unsigned shields = 0;

RandomShield::RandomShield() { ++shields; }
RandomShield::~RandomShield() { --shields; }
bool RandomShield::isUp() { return shields != 0; }

} // namespace brook::rt
