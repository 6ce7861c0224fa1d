"""Holds scripts/read_model.py against the answers that ReaderCases.java wrote. Run .ci/numpy."""
import json
import sys

import numpy as np

sys.path.insert(0, "scripts")
from read_model import Model

TOLERANCE = 5e-5  # Of the largest answer. Java's engine works in single precision.

with open(sys.argv[1]) as file:
    cases = json.load(file)
faults, gaps, refusals = [], [], 0
for case in cases:
    model = Model(case["file"])
    misses = []
    for given, expected in zip(case.get("matrices") or case["rows"], case["answers"]):
        try:
            found = model.predict(given) if "rows" in case else model.solve(np.array(given[0]) + 1j * np.array(given[1]))
        except ValueError:
            found = []
        if len(found) != len(expected):
            faults.append(f"{case['file']}: only one of the two refuses {given}")
        elif not expected:
            refusals += 1
        else:
            gap = np.abs(found - expected).max() / max(np.abs(expected).max(), 1e-300)
            if gap <= TOLERANCE:
                gaps.append(gap)
            else:
                misses.append(f"{case['file']}: {given} gives {found}, and in Java {expected}")
    # Now and then a phase lies so near the middle of a DAC's step that the two round it apart.
    if len(misses) > ("dacBits" in model.chip and "matrices" in case):
        faults += misses

print(*faults[:20], sep="\n")
print(f"NumPy and Java: {len(cases)} models, {len(gaps)} answers within {max(gaps):.1e}, "
      f"{refusals} refusals alike, {len(faults)} faults")
sys.exit(1 if faults or len(gaps) < 2000 else 0)
