"""Runs an Eigenlight model with NumPy alone. docs/model-file.md explains each step.

    python3 read_model.py model.json "4 1; 1 3"

    from read_model import Model
    Model("model.json").solve([[4, 1], [1, 3]])

Answers have the chip's losses, flaws and DAC steps, and none of its detectors' random noise.
"""
import json
import re
import sys

import numpy as np

FULL_FIELD = 16
VERSIONS = {"eigenlight-model": 2, "eigenlight-regressor": 1}


class Model:
    def __init__(self, path):
        with open(path, "rb") as file:
            self.json = saved = json.load(file)
        if not 1 <= saved.get("version", 0) <= VERSIONS.get(saved.get("format"), -1):
            raise ValueError(f"{path} is not a model, or is one of a later version")
        self.network, self.units = saved["network"], saved["units"]
        self.chip = saved.get("chip") or {"mesh": self.network["mesh"]}  # Version 1 has no chip.
        self.hardware = saved.get("hardware", {})
        self.values = {key: np.array(value, float) for key, value in saved["parameters"].items()}
        self.inputs, self.layers = parse_mesh(self.chip["mesh"])

    def solve(self, matrix):
        """A symmetric matrix's eigenvalues, from large to small."""
        a, order = np.array(matrix, float), self.network.get("order")
        if a.shape != (order, order) or not np.isfinite(a).all() or np.abs(a - a.T).max() > 1e-9 * np.abs(a).max():
            raise ValueError(f"the model takes a finite symmetric matrix of order {order}")
        a, scale, shift = into_domain(a, self.json["domain"])
        a, inner_scale, inner_shift = into_form(a, self.json.get("form", "as-given"))
        outputs = self.predict(a[np.triu_indices(order)])
        return shift + scale * (inner_shift + inner_scale * np.sort(outputs)[::-1])

    def predict(self, row):
        """The network alone: a row of inputs, such as a placed upper triangle, to its outputs."""
        values, units, detector = self.values, self.units, self.network["detector"]
        if np.shape(row) != np.shape(units["elementCentres"]):
            raise ValueError(f"the model takes a row of {len(units['elementCentres'])} numbers")
        fields = self.fields((np.array(row, float) - units["elementCentres"]) / units["elementSpreads"])
        outputs = len(units["eigenvalueCentres"])
        signal = (fields.real if detector == "none" else np.abs(fields) ** 2) * np.exp(values["log-output-ratio"])
        if detector == "affine":
            y = values["port-scales"].reshape(outputs, -1) @ signal + values["port-offsets"]
        elif detector == "per-port":
            y = values["port-scales"] * signal[:outputs] + values["port-offsets"]
        else:
            y = signal[:outputs]
        return units["eigenvalueCentres"] + units["eigenvalueSpread"] * y

    def fields(self, x):
        """The field at each port, for a standardised row."""
        modulated, feeds_phases = "lit" not in self.chip, self.network["feed"] in ("phases", "modulators")
        phases = self.values["phases"].copy()
        if feeds_phases:
            fed = self.values["weights"].reshape(-1, len(x)) @ x
            phases[: len(fed)] += fed
        else:
            phases = np.concatenate([np.zeros(2 * self.inputs), phases])
        phases[self.hardware.get("stuckHeaters", [])] = self.hardware.get("stuckRadians", [])
        turns = np.exp(1j * self.quantised(phases))
        if modulated:
            mesh_arms = sum(arms_of(kind, width) for kind, _, width in self.layers)
            arms = self.flaws("arms", mesh_arms, 4 * self.inputs)[::2] * self.flaws("sources", 0, 2 * self.inputs)
            arms *= FULL_FIELD / 2 * self.passing("shifter") * self.passing("junction") ** 2
            if feeds_phases:
                z = (arms * turns[: len(arms)]).reshape(-1, 2).sum(axis=1)
            else:
                z = self.fed_fields(x, np.abs(arms[::2]), np.abs(arms[1::2]))
            return self.through_mesh(z, turns[len(arms) :])
        lit = [self.inputs // 2] if self.chip["lit"] == "switched" else self.chip["lit"]
        z = FULL_FIELD * np.isin(np.arange(self.inputs), lit) * self.flaws("sources", 0, self.inputs)
        return self.through_mesh(z, turns)

    def fed_fields(self, x, a, b):
        """The inputs of a feed that sets fields. a and b are the sizes of the modulators' arms."""
        values, feed, encoding = self.values, self.network["feed"], self.network["encoding"]
        if feed == "linear":
            v = values["weights"].reshape(-1, len(x)) @ x + values["bias"]
        else:
            v = x if self.inputs == len(x) else square(x, self.network["order"]).ravel()
            v = values["weights"] * v + values["bias"] if feed == "scaled" else v
        ratio = np.exp(values["log-input-ratio"])
        if encoding == "intensity":
            z = ((ratio * v) ** 2 + (1e-24 if feed == "direct" else 1e-4)) ** 0.25
        else:
            z = np.sqrt(ratio) * (v[::2] + 1j * v[1::2] if encoding == "complex" else v)
        now = np.hypot(np.abs(z), 1e-10)
        size = np.minimum(now, self.network.get("fieldLimit", np.inf))
        if self.hardware.get("sources"):
            size = np.maximum(np.minimum(size, a + b), np.abs(a - b))
        return (z * size / now).astype(complex)

    def through_mesh(self, z, turns):
        heater = arm = element = gain = 0
        for kind, pairs, width in self.layers:
            if kind == "a":
                z = np.array([field * self.nonlinear(abs(field) ** 2, element + k) for k, field in enumerate(z)])
                element += width
            elif kind == "g":
                z = z * np.sqrt(self.values["gains"][gain])
                gain += 1
            else:
                shifted = pairs if kind == "m" else list(range(width))
                z[shifted] *= turns[heater : heater + len(shifted)] * self.passing("shifter")
                arms = z[:, None] * self.flaws("arms", arm, arms_of(kind, width)).reshape(width, -1)
                z = self.joined(kind, pairs, arms)
                heater, arm = heater + len(shifted), arm + arms.size
        return z

    def joined(self, kind, pairs, arms):
        """Sums the arms, a row for each channel, into the next channels."""
        width, lower, upper = len(arms), arms[:, 0], arms[:, 1]
        if kind == "u":
            fourier = np.exp(2j * np.pi * np.outer(range(width), range(width)) / width) / np.sqrt(width)
            return (arms[:, :width] * fourier).sum(axis=0) * self.passing("multiport")
        if kind in "nw":
            wide = (np.append(lower, 0) + np.append(0, upper)) / 2 * self.passing("junction") ** 2
            return wide if kind == "w" else wide[1:-1]
        z, k, half = lower.copy(), np.array(pairs, int), self.passing("coupler") / np.sqrt(2)
        z[k], z[k + 1] = half * (lower[k] + 1j * lower[k + 1]), half * (1j * upper[k] + upper[k + 1])
        return z

    def nonlinear(self, intensity, element):
        """The factor on the field."""
        law = self.chip.get("nonlinearity", GRAPHENE)
        if law["name"] not in LAWS:
            raise ValueError(f"add your own nonlinearity '{law['name']}' to LAWS")
        keys, factor = LAWS[law["name"]]
        p = [law[key] for key in keys]
        if element in self.hardware.get("elements", []):
            p = np.reshape(self.hardware["elementValues"], (-1, len(p)))[self.hardware["elements"].index(element)]
        return factor(intensity, *p)

    def quantised(self, phases):
        if "dacBits" not in self.chip:
            return phases
        reach, last = np.pi * (self.chip["maxVolts"] / self.chip["piVolts"]) ** 2, 2 ** self.chip["dacBits"] - 1
        gap = max(0, np.pi - reach / 2)
        wrapped = np.clip((phases + gap) % (2 * np.pi) - gap, 0, reach)
        return reach * (np.rint(last * np.sqrt(wrapped / reach)) / last) ** 2

    def passing(self, part):
        """The share of a field's amplitude that passes a component."""
        usual = 0 if part == "shifter" else self.chip.get("couplerLossDb", 0)
        return 10 ** (-self.chip.get(part + "LossDb", usual) / 20)

    def flaws(self, key, first, count):
        """The hardware's complex factors, which are 1 past the end of their list."""
        given = np.array(self.hardware.get(key, [])[2 * first : 2 * (first + count)], float)
        return np.append(given[::2] + 1j * given[1::2], np.ones(count - len(given) // 2))


GRAPHENE = {"name": "saturable-absorber", "saturable": 0.088, "nonSaturable": 0.852, "saturationIntensity": 5.446}
# Each nonlinearity's parameters, and its factor on a field of intensity i.
LAWS = {
    "saturable-absorber": (
        ["saturable", "nonSaturable", "saturationIntensity"],
        lambda i, saturable, fixed, saturation: np.sqrt(1 - fixed - saturable / (1 + i / saturation)),
    ),
    "electro-optic": (
        ["tap", "radiansPerIntensity", "biasRadians"],
        lambda i, tap, gain, bias: np.sqrt(1 - tap) * (1 + np.exp(-1j * (gain * i + bias))) / 2,
    ),
    "self-phase-modulation": (["radiansPerIntensity"], lambda i, gain: np.exp(1j * gain * i)),
}


def parse_mesh(shape):
    """The inputs, and each section's letter, coupled pairs and width. An MZI is two sections."""
    first, *words = shape.split()
    width, seen, layers = int(first), {"c": 0, "m": 0}, []
    if words == ["reck"]:
        last = 2 * width - 4
        words = ["m" + str(list(range(c % 2, min(c, last - c) + 1, 2))).replace(" ", "") for c in range(last + 1)]
    for word in words:
        match = re.fullmatch(r"([nwcmuag])(\d*)(\[[\d,]*])?", word)
        if not match:
            raise ValueError(f"'{word}' is not a layer as Eigenlight saves it")
        kind, count, listed = match.groups()
        for _ in range(int(count or 1)):
            pairs = []
            if kind in seen:
                pairs = json.loads(listed) if listed else list(range(seen[kind] % 2, width - 1, 2))
                seen[kind] += 1
            layers += [(kind, pairs, width)] * (2 if kind == "m" else 1)
            width += {"n": -1, "w": 1}.get(kind, 0)
    return int(first), layers


def arms_of(kind, width):
    return 0 if kind in "ag" else width * (max(2, width) if kind == "u" else 2)


def square(upper, order):
    a = np.zeros((order, order))
    a[np.triu_indices(order)] = upper
    return a + np.triu(a, 1).T


def into_domain(a, domain):
    """The placed matrix, scale and shift: an eigenvalue is shift + scale × the placed one's."""
    order, kind, upper = len(a), domain["kind"], a[np.triu_indices(len(a))]
    if kind == "signed":
        a = flipped(ordered(a))
        return stretched(a, a[0, 0] / 2 + a[-1, -1] / 2, 5)
    if kind == "non-negative":
        a, top = flipped(a), domain["range"]
        off_diagonal = a - np.diag(np.diag(a))
        if off_diagonal.min() >= 0:
            if top / 2 <= np.abs(a).max() <= top and is_semidefinite(a):
                return a, 1, 0
            bound = (np.diag(a) - off_diagonal.sum(axis=1)).min()
            return stretched(a, 0 if bound < 0 and is_semidefinite(a) else bound, top)
    elif kind == "family":
        least, greatest = np.array(domain["least"]), np.array(domain["greatest"])
        margin = 0.2 * (greatest - least) + 1e-6 * (greatest - least).max() / (10 if order == 2 else 5)
        if ((upper >= least - margin) & (upper <= greatest + margin)).all():
            return a, 1, 0
    elif kind == "normal":
        largest, sigma = np.abs(a).max(), domain["sigma"]
        if largest == 0:
            return a, 0, 0
        ratio = largest * np.sqrt(np.mean((upper / largest) ** 2)) / sigma
        scale = 1 if abs(ratio - 1) < 0.4 else ratio
        extremes = np.array([largest, upper.sum() / np.sqrt(len(upper)), np.trace(a) / np.sqrt(order)]) / scale / sigma
        if np.abs(np.append(extremes, (ratio / scale - 1) * np.sqrt(2 * len(upper)))).max() <= 6.5:
            return a / scale, scale, 0
    raise ValueError(f"no exact step brings the matrix into the model's '{kind}' domain")


def into_form(a, form):
    if form != "centred":
        return {"as-given": a, "sorted": ordered(a)}[form], 1, 0
    a = flipped(ordered(a))
    a, scale, shift = stretched(a, a[0, 0] + np.mean(np.diag(a) - a[0, 0]), 5)
    more = 1 if len(a) == 2 or scale == 0 else np.sqrt(np.mean(a**2)) / 2.5
    return a / more, scale * more, shift


def stretched(a, shift, largest):
    a = a - shift * np.eye(len(a))
    now = np.abs(a).max()
    return (a / now * largest if now > 0 else a), now / largest, shift


def ordered(a):
    rows = np.argsort(-np.diag(a), kind="stable")
    return a[np.ix_(rows, rows)]


def flipped(a):
    """Makes the elements positive along a spanning tree, grown breadth first from the first row."""
    signs = np.zeros(len(a))
    for root in range(len(a)):
        queue = [] if signs[root] else [root]
        signs[queue] = 1
        for row in queue:
            found = np.flatnonzero((signs == 0) & (a[row] != 0))
            signs[found] = signs[row] * np.sign(a[row, found])
            queue.extend(found)
    return a * np.outer(signs, signs)


def is_semidefinite(a):
    """By fraction-free elimination, which is exact for small whole numbers."""
    a, previous = np.ldexp(a, -np.frexp(np.abs(a).max())[1]), 1
    while len(a):
        pivot, row, a = a[0, 0], a[0, 1:], a[1:, 1:]
        if pivot < 0 or (pivot == 0 and row.any()):
            return False
        if pivot > 0:
            a, previous = (pivot * a - np.outer(row, row)) / previous, pivot
    return True


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    try:
        model = Model(sys.argv[1])
        for text in sys.argv[2:]:
            print(*model.solve([row.replace(",", " ").split() for row in text.split(";")]))
    except (OSError, ValueError) as fault:
        sys.exit(f"error: {fault}")
