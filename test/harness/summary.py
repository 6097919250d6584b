"""Adds up JUnit reports, names what failed or was skipped, and ends with 'N passed, N failed'."""

import argparse
import sys
from pathlib import Path
from xml.etree import ElementTree


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reports", nargs="+", type=Path)
    parser.add_argument("--passed", action="append", default=[], help="a further step that passed")
    parser.add_argument("--failed", action="append", default=[], help="a further step that failed")
    arguments = parser.parse_args()

    passed: list[str] = arguments.passed
    failed: list[str] = arguments.failed
    for report in arguments.reports:
        if not report.exists():
            failed.append(f"{report} was not written")
            continue
        for test in ElementTree.parse(report).iter("testcase"):
            name = f"{report.parent.name}: {test.get('name')}"
            if test.find("failure") is not None:
                failed.append(name)
            elif (skipped := test.find("skipped")) is not None:
                print(f"skipped {name} ({skipped.get('message')})")
            else:
                passed.append(name)
    for name in failed:
        print(f"FAILED {name}")
    print(f"{len(passed)} passed, {len(failed)} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
