package eigenlight.chip;

import static eigenlight.chip.Chip.HEATERS;
import static eigenlight.chip.Chip.PORTS;

import java.util.Arrays;
import java.util.Collections;
import java.util.Set;
import java.util.TreeSet;

/** The physical model that calibration fits: volts to watts, with analytic slopes. Immutable. */
final class Device {
  final Heaters heaters;
  final Waveguides waveguides;
  final Set<Integer> deadHeaters;
  final boolean absorber;
  private final double[] values;

  /**
   * When a reading was taken.
   *
   * @param age thousands of readings since the present, so negative in the past
   * @param earlier whether it belongs to an earlier sitting
   */
  record Time(double age, boolean earlier) {
    static final Time NOW = new Time(0, false);
  }

  Device(double[] values, Set<Integer> deadHeaters, boolean absorber) {
    this.values = values.clone();
    this.deadHeaters = Collections.unmodifiableSet(new TreeSet<>(deadHeaters));
    this.absorber = absorber;
    heaters = new Heaters(this.values, deadHeaters);
    waveguides = new Waveguides(this.values, absorber);
  }

  double[] values() {
    return values.clone();
  }

  double[] values(Term term) {
    return Arrays.copyOfRange(values, term.at(0), term.at(term.count));
  }

  double value(Term term, int member) {
    return values[term.at(member)];
  }

  Device withValues(double[] changed) {
    return new Device(changed, deadHeaters, absorber);
  }

  Device with(Term term, int member, double value) {
    double[] changed = values();
    changed[term.at(member)] = value;
    return withValues(changed);
  }

  double[] watts(double[] volts, Time time) {
    return watts(shine(volts, time), time);
  }

  /**
   * As {@link #watts(double[], Time)}, and fills in each port's slope by each parameter.
   *
   * @param thermal false leaves out the costly slopes by efficiency, sag and crosstalk
   */
  double[] watts(double[] volts, Time time, boolean thermal, double[][] slopes) {
    Waveguides.Trace light = shine(volts, time);
    double[] watts = watts(light, time);
    for (int port = 0; port < PORTS; port++) {
      double[] row = slopes[port];
      Arrays.fill(row, 0);
      light.addSlopes(port, gain(port, time), row);
      if (thermal) {
        heaters.addSlopes(volts, row);
      }
      row[Term.DARK_LEVELS.at(port)] = gain(port, time);
      row[Term.GAIN.at(port)] = watts[port];
      row[Term.GAIN_DRIFTS.at(port)] = watts[port] * time.age;
      row[Term.GAIN_SHIFTS.at(port)] = time.earlier ? watts[port] : 0;
      for (int heater = 0; heater < HEATERS; heater++) {
        double byPhase = row[Term.OFFSET.at(heater)];
        row[Term.PHASE_DRIFTS.at(heater)] = byPhase * time.age;
        row[Term.PHASE_SHIFTS.at(heater)] = time.earlier ? byPhase : 0;
      }
    }
    return watts;
  }

  /** The intensity behind a port's reading. */
  double intensity(int port, double watts) {
    return watts / gain(port, Time.NOW) - value(Term.DARK_LEVELS, port);
  }

  private Waveguides.Trace shine(double[] volts, Time time) {
    double[] phases = heaters.phases(heaters.heats(volts));
    for (int heater = 0; heater < HEATERS; heater++) {
      phases[heater] += change(Term.PHASE_DRIFTS, Term.PHASE_SHIFTS, heater, time);
    }
    return waveguides.shine(phases);
  }

  private double[] watts(Waveguides.Trace light, Time time) {
    double[] watts = new double[PORTS];
    for (int port = 0; port < PORTS; port++) {
      watts[port] = gain(port, time) * (light.intensity(port) + value(Term.DARK_LEVELS, port));
    }
    return watts;
  }

  private double gain(int port, Time time) {
    return Math.exp(
        value(Term.GAIN, port) + change(Term.GAIN_DRIFTS, Term.GAIN_SHIFTS, port, time));
  }

  private double change(Term drift, Term shift, int member, Time time) {
    return value(drift, member) * time.age + (time.earlier ? value(shift, member) : 0);
  }
}
