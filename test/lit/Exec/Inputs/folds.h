// Checks a reduction that adds, or that composes its first two components and adds the rest.
#include "boxes.h"

// Composes the maps v -> (2x + 1)v + y, which do not commute.
kernel uint2 after(uint2 f, uint2 g) { return uint2(2 * f.x * g.x + f.x + g.x, (2 * g.x + 1) * f.y + g.y); }

template <class Element, class Scalar, class Kernel>
static long wrongIn(const Kernel &fold, bool composes, Point size, Point target, int skew = 0) {
    const int width = sizeof(Element) / sizeof(Scalar);
    Box<Element, Scalar> a(size, skew, 0, 1 << 24), r(target, skew, skew);
    fold(a.view, r.view);
    std::vector<bool> started(volume(target));
    forEachPoint(size, [&](Point p) {
        Point q;
        for (int axis = 0; axis < 4; axis++) q[axis] = p[axis] / (size[axis] / target[axis]);
        Scalar *into = r.at(q), *from = a.at(p);
        const bool isFirst = !started[indexAt(q, target)];
        started[indexAt(q, target)] = true;
        for (int c = 0; c < width; c++) {
            if (isFirst) into[c] = from[c];
            else if (composes && c < 2) into[c] = Scalar((2 * from[0] + 1) * into[c] + from[c]);
            else into[c] = Scalar(into[c] + from[c]);
        }
    });
    return r.wrong();
}
