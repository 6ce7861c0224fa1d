"""Runs an Eigenlight model with NumPy alone. docs/model-file.md explains each step.

    python3 read_model.py model.json "4 1; 1 3"

    from read_model import Model
    Model("model.json").solve([[4, 1], [1, 3]])

Answers have the chip's losses, flaws and DAC steps, and none of its detectors' random noise.
"""
import base64
import json
import re
import sys

import numpy as np

FULL_FIELD = 16
VERSIONS = {"eigenlight-model": 3, "eigenlight-regressor": 2}


class Model:
    def __init__(self, path):
        with open(path, "rb") as file:
            self.json = saved = json.load(file)
        if not 1 <= saved.get("version", 0) <= VERSIONS.get(saved.get("format"), -1):
            raise ValueError(f"{path} is not a model, or is one of a later version")
        self.network, self.units = saved["network"], saved["units"]
        self.chip = saved.get("chip") or {"mesh": self.network["mesh"]}  # Version 1 has no chip.
        self.hardware = saved.get("hardware", {})
        self.values = {key: numbers(value) for key, value in saved["parameters"].items()}
        self.question = saved.get("question", {"order": self.network.get("order")})
        self.modulated = self.chip.get("lit", "modulated") == "modulated"
        self.sections = saved.get("sections") or sections_of_shape(self.chip)

    def solve(self, matrix):
        """A symmetric or Hermitian matrix's eigenvalues, from large to small."""
        a, order = np.array(matrix, complex), self.question["order"]
        if a.shape != (order, order) or not np.isfinite(a).all() or np.abs(a - a.conj().T).max() > 1e-9 * np.abs(a).max():
            raise ValueError(f"the model takes a finite symmetric or Hermitian matrix of order {order}")
        a, scale, shift = into_domain(real_if_it_is(a), self.json["domain"])
        a, inner_scale, inner_shift = into_form(a, self.json.get("form", "as-given"))
        if np.iscomplexobj(a) and not self.question.get("hermitian"):
            raise ValueError("the model is for real matrices, and this one is complex")
        outputs = self.predict(row_of(a)[: len(self.units["elementCentres"])])[:order]
        return shift + scale * (inner_shift + inner_scale * np.sort(outputs)[::-1])

    def predict(self, row):
        """The network alone: a row of inputs, such as a placed upper triangle, to its outputs."""
        values, units, detector = self.values, self.units, self.network["detector"]
        if np.shape(row) != np.shape(units["elementCentres"]):
            raise ValueError(f"the model takes a row of {len(units['elementCentres'])} numbers")
        x = (np.array(row, float) - units["elementCentres"]) / units["elementSpreads"]
        outputs = len(units["eigenvalueCentres"])
        signal = self.signals(x) * np.exp(values["log-output-ratio"])
        if detector == "affine":
            y = values["port-scales"].reshape(outputs, -1) @ signal + values["port-offsets"]
        elif detector == "per-port":
            y = values["port-scales"] * signal[:outputs] + values["port-offsets"]
        else:
            y = signal[:outputs]
        return units["eigenvalueCentres"] + units["eigenvalueSpread"] * y

    def signals(self, x):
        """What the detectors give for a standardised row, pass after pass."""
        passes, weights = self.network.get("passes", 1), self.values["weights"]
        if passes == 1:
            fields = self.fields(x, self.values["phases"], weights)
            return fields.real if self.network["detector"] == "none" else np.abs(fields) ** 2
        signals = []
        for phases in self.values["phases"].reshape(passes, -1):
            inputs = np.concatenate([x, *signals[max(0, len(signals) - self.network["memory"]) :]])
            own, weights = np.split(weights, [len(phases) * len(inputs)])
            signals.append(np.abs(self.fields(inputs, phases, own)) ** 2 / self.values["mean-intensity"] - 1)
        return np.concatenate(signals)

    def fields(self, x, phases, weights):
        """The field at each port, from one pass's inputs, phases and weights."""
        first = self.sections[0]
        if self.network["feed"] not in ("phases", "modulators"):
            # The modulators are taken to make the fields that the feed asks for.
            arms = np.abs(FULL_FIELD * self.arms(first)[::2] * self.flaws("sources", 0, 2 * first["outputs"]))
            turns = self.turns(np.concatenate([np.zeros(len(arms)), phases]))
            return self.through(self.sections[1:], self.fed_fields(x, arms[::2], arms[1::2]), turns)
        fed = weights.reshape(-1, len(x)) @ x
        turns = self.turns(phases + np.pad(fed, (0, len(phases) - len(fed))))
        sources = first["inputs"]
        lit = range(sources) if self.modulated else [sources // 2] if self.chip["lit"] == "switched" else self.chip["lit"]
        z = FULL_FIELD * np.isin(np.arange(sources), lit) * self.flaws("sources", 0, sources)
        return self.through(self.sections, z, turns)

    def turns(self, phases):
        """Each heater's factor on the field."""
        phases[self.hardware.get("stuckHeaters", [])] = self.hardware.get("stuckRadians", [])
        return np.exp(1j * self.quantised(phases))

    def fed_fields(self, x, a, b):
        """The inputs of a feed that sets fields. a and b are the sizes of the modulators' arms."""
        values, feed, encoding = self.values, self.network["feed"], self.network["encoding"]
        if feed == "linear":
            v = values["weights"].reshape(-1, len(x)) @ x + values["bias"]
        else:
            v = x if len(a) == len(x) else square(x, self.network["order"]).ravel()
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

    def through(self, sections, z, turns):
        element = gain = 0
        for section in sections:
            if section["kind"] == "nonlinear":
                for channel in section["elements"]:
                    z[channel] *= self.nonlinear(abs(z[channel]) ** 2, element)
                    element += 1
            elif section["kind"] == "gain":
                z[section["elements"]] *= np.sqrt(self.values["gains"][gain])
                gain += 1
            else:
                z[section["shifted"]] *= turns[section["heaters"]]
                arriving = z[:, None] * self.arms(section).reshape(len(z), -1)
                z = np.zeros(section["outputs"], complex)
                np.add.at(z, section["targets"], arriving.ravel())
        return z

    def arms(self, section):
        """The factor on each of a section's arms: as designed, times the hardware's."""
        designed = np.array(section["re"]) + 1j * np.array(section["im"])
        return designed * self.flaws("arms", section["firstArm"], len(designed))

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
        chip = self.chip
        most_volts = min(chip["maxVolts"], chip.get("maxMilliamps", np.inf) * chip["ohms"] / 1000)
        reach, last = np.pi * (most_volts / chip["piVolts"]) ** 2, 2 ** chip["dacBits"] - 1
        gap = max(0, np.pi - reach / 2)
        wrapped = np.clip((phases + gap) % (2 * np.pi) - gap, 0, reach)
        return reach * (np.rint(last * np.sqrt(wrapped / reach)) / last) ** 2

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


def numbers(stored):
    """A list of numbers, or base64 text of little-endian floats."""
    return np.array(np.frombuffer(base64.b64decode(stored), "<f4") if isinstance(stored, str) else stored, float)


def sections_of_shape(chip):
    """The sections of a plain shape, which a model file does not list."""

    def passing(part):
        usual = 0 if part == "shifter" else chip.get("couplerLossDb", 0)
        return 10 ** (-chip.get(part + "LossDb", usual) / 20)

    def arms_of(kind, pairs, width, k):
        """The target and the factor of each of channel k's arms."""
        if kind == "u":
            fourier = np.exp(2j * np.pi * k * np.arange(width) / width) / np.sqrt(width)
            return list(enumerate(fourier * passing("multiport"))) + [(0, 0)] * (width == 1)
        half = passing("junction") ** 2 / 2
        if kind == "modulators":
            return [(k // 2, half), (0, 0)]
        if kind == "w":
            return [(k, half), (k + 1, half)]
        if kind == "n":
            return [(to, half) if 0 <= to < width - 1 else (0, 0) for to in (k - 1, k)]
        lower = k if k in pairs else k - 1
        if lower not in pairs:
            return [(k, 1), (0, 0)]
        return [(to, passing("coupler") / np.sqrt(2) * (1 if to == k else 1j)) for to in (lower, lower + 1)]

    inputs, layers = parse_mesh(chip["mesh"])
    modulators = [("modulators", [], 2 * inputs)] * (chip.get("lit", "modulated") == "modulated")
    sections, heater = [], 0
    for kind, pairs, width in modulators + layers:
        if kind in ("a", "g"):
            sections.append({"kind": "nonlinear" if kind == "a" else "gain", "inputs": width, "elements": range(width)})
            continue
        shifted = pairs if kind == "m" else list(range(width))
        arms = [(to, factor * passing("shifter") ** (k in shifted)) for k in range(width) for to, factor in arms_of(kind, pairs, width, k)]
        targets, factors = map(np.array, zip(*arms))
        outputs = {"n": width - 1, "w": width + 1, "modulators": inputs}.get(kind, width)
        heaters = list(range(heater, heater + len(shifted)))
        sections.append({"kind": "linear", "inputs": width, "outputs": outputs, "shifted": shifted, "heaters": heaters,
                         "targets": targets, "re": factors.real, "im": factors.imag})
        heater += len(shifted)
    # The modulators' arms are numbered last.
    arm = 0
    for section in sections[len(modulators) :] + sections[: len(modulators)]:
        section["firstArm"] = arm
        arm += len(section.get("targets", []))
    return sections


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


def real_if_it_is(a):
    return a if a.imag.any() else a.real


def row_of(a):
    """The upper triangle's real parts, and then the imaginary parts above the diagonal."""
    return np.append(a[np.triu_indices(len(a))].real, a[np.triu_indices(len(a), 1)].imag)


def square(upper, order):
    a = np.zeros((order, order))
    a[np.triu_indices(order)] = upper
    return a + np.triu(a, 1).T


def into_domain(a, domain):
    """The placed matrix, scale and shift: an eigenvalue is shift + scale × the placed one's."""
    order, kind, upper = len(a), domain["kind"], a[np.triu_indices(len(a))].real
    if kind == "signed":
        a = rephased(ordered(a))
        return stretched(a, a[0, 0].real / 2 + a[-1, -1].real / 2, 5)
    if kind == "non-negative":
        a, top = rephased(a), domain["range"]
        off_diagonal = a - np.diag(np.diag(a))
        if np.isrealobj(a) and off_diagonal.min() >= 0:
            if top / 2 <= np.abs(a).max() <= top and is_semidefinite(a):
                return a, 1, 0
            bound = (np.diag(a) - off_diagonal.sum(axis=1)).min()
            return stretched(a, 0 if bound < 0 and is_semidefinite(a) else bound, top)
    elif kind == "family":
        least, greatest = np.array(domain["least"]), np.array(domain["greatest"])
        margin = 0.2 * (greatest - least) + 1e-6 * (greatest - least).max() / (10 if order == 2 else 5)
        row, beyond = np.split(row_of(a), [len(least)])
        if ((row >= least - margin) & (row <= greatest + margin)).all() and not beyond.any():
            return a, 1, 0
    elif kind == "normal" and np.isrealobj(a):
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
    a = rephased(ordered(a))
    a, scale, shift = stretched(a, (a[0, 0] + np.mean(np.diag(a) - a[0, 0])).real, 5)
    more = 1 if len(a) == 2 or scale == 0 else np.sqrt(np.mean(np.abs(a) ** 2)) / 2.5
    return a / more, scale * more, shift


def stretched(a, shift, largest):
    a = a - shift * np.eye(len(a))
    now = np.abs(a).max()
    return (a / now * largest if now > 0 else a), now / largest, shift


def ordered(a):
    rows = np.argsort(-np.diag(a).real, kind="stable")
    return a[np.ix_(rows, rows)]


def rephased(a):
    """Makes the elements real and positive along a spanning tree, grown breadth first from the first row."""
    turns = np.zeros(len(a), a.dtype)
    for root in range(len(a)):
        queue = [] if turns[root] else [root]
        turns[queue] = 1
        for row in queue:
            found = np.flatnonzero((turns == 0) & (a[row] != 0))
            turns[found] = turns[row] * np.conj(a[row, found] / np.abs(a[row, found]))
            queue.extend(found)
    a = a * np.outer(turns.conj(), turns)
    # An imaginary part that rounding alone could have left is none.
    return real_if_it_is(np.where(np.abs(a.imag) > 1e-14 * np.abs(a.real), a, a.real))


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
            print(*model.solve([[complex(cell.replace("i", "j")) for cell in row.replace(",", " ").split()] for row in text.split(";")]))
    except (OSError, ValueError) as fault:
        sys.exit(f"error: {fault}")
