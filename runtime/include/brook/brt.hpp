// Stanford's other name for its API.
#include "brook.hpp"
