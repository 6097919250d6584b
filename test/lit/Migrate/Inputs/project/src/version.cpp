#include "show.h"
#include <assert.h>

int main() {
    float version = 1;
    assert(++version);
    show("version", &version, 1);
}
