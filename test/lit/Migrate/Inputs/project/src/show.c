/* Plain C, which is not C++. */
#include "show.h"

#include <stdio.h>
#include <stdlib.h>

void show(const char *label, const float *values, int count) {
    char *text = malloc(32);
    printf("%s", label);
    for (register int i = 0; i < count; ++i) {
        snprintf(text, 32, "%g", values[i]);
        printf(" %s", text);
    }
    printf("\n");
    free(text);
}
