"""Prints a kernel in which one construct is repeated to a given depth."""

import sys

construct, depth = sys.argv[1], int(sys.argv[2])
if construct == "calls":
    print("kernel float f0(float a) { return a; }")
    for level in range(1, depth + 1):
        print(f"kernel float f{level}(float a) {{ return f{level - 1}(a) + 1; }}")
body = {
    "parentheses": "o =\n" + "a * (\n" * depth + "a" + ")\n" * depth + ";",
    "blocks": "if (a > o) {\n" * depth + "o = a;" + "}\n" * depth,
    "sum": "o = a" + "\n+ a" * depth + ";",
    "calls": f"o = f{depth}(a);",
}[construct]
print("kernel void k(float a<>, out float o<>) {", body, "}")
