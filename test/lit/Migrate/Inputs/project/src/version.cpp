#include "show.h"

int main() {
    const float version = 2;
    show("version", &version, 1);
}
