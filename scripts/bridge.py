"""Connects Eigenlight to your own instruments: copy this, fill in two functions, see docs/lab.md."""
import contextlib, json, os, signal, sys

answers, sys.stdout = sys.stdout, sys.stderr  # Whatever else is printed goes to the terminal.
# Open your instruments here, such as: meter = pyvisa.ResourceManager().open_resource("USB0::...")


def set_volts(volts):
    raise NotImplementedError("fill in set_volts: set heater k to volts[k], and let it settle")


def read_watts(lit):  # lit lists the inputs to switch the laser to, or is None with no switch.
    raise NotImplementedError("fill in read_watts: return each port's power, linear and not in dB")


def set_milliamps(milliamps):  # In place of set_volts, if the chip file has "drive": "milliamps".
    raise NotImplementedError("fill in set_milliamps, and limit the source's voltage to maxVolts")


def set_heaters(request, off=False):
    drive = "milliamps" if "milliamps" in request else "volts"
    settings = [0.0] * len(request[drive]) if off else request[drive]
    (set_milliamps if drive == "milliamps" else set_volts)(settings)


with contextlib.suppress(AttributeError, OSError):  # Windows has no process groups.
    os.setpgrp()  # Outlive a notebook's kernel that is killed with its whole group.
signal.signal(signal.SIGTERM, lambda *_: sys.exit("the bridge was terminated"))
request = None
try:
    for line in sys.stdin:
        request, answer = json.loads(line), {}
        try:
            set_heaters(request)
            answer["set"] = True
            answer["watts"] = [float(power) for power in read_watts(request.get("lit"))]
        except Exception as error:
            answer["error"] = f"{type(error).__name__}: {error}"
        print(json.dumps(answer), file=answers, flush=True)
finally:  # However this ends, even if Eigenlight was killed, no heater stays on.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    if request:
        set_heaters(request, off=True)
