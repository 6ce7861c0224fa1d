package eigenlight.chip;

import static eigenlight.chip.Chip.HEATERS;
import static eigenlight.chip.Chip.PORTS;

import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Set;
import java.util.SplittableRandom;

/**
 * Finds the device behind readings of an unknown chip, from coarse to fine: the offsets from random
 * starts, then each heater's efficiency, then every term. Whether a heater is dead and whether
 * there is an absorber are yes-or-no questions, so both answers are tried.
 */
final class DeviceSearch {
  private static final Set<Term> COARSE = EnumSet.of(Term.OFFSET, Term.GAIN);
  private static final Set<Term> STRETCHED = union(COARSE, Term.EFFICIENCY);

  /** What a lab finds by sweeping each heater in turn, and by measuring its laser. */
  static final Set<Term> SWEPT =
      EnumSet.of(Term.OFFSET, Term.GAIN, Term.EFFICIENCY, Term.EFFICIENCIES, Term.LASER);

  private static final Set<Term> MEDIUM = union(SWEPT, Term.CROSSTALK, Term.INPUT_LEVELS);
  static final Set<Term> FINE =
      EnumSet.complementOf(EnumSet.of(Term.PHASE_SHIFTS, Term.GAIN_SHIFTS));

  /**
   * Efficiencies for later attempts to start from, since a lab's heaters may be unlike the paper's.
   */
  private static final double[] EFFICIENCY_GUESSES = {0, -0.15, 0.15, -0.3, 0.35, 0, 0.6, 0.9};

  /** Starts times readings. Few readings leave more false valleys, and make a start cheap. */
  private static final int EFFORT = 1000;

  private static final int LEAST_STARTS = 4;
  private static final int MAX_TOGGLES = 8;

  /** A medium fit that has found the right valley leaves 0.03 to 0.1, and any other about 0.3. */
  private static final double RIGHT_VALLEY = 0.13;

  private final Evidence evidence;
  private final SplittableRandom random;

  DeviceSearch(Evidence evidence, long seed) {
    this.evidence = evidence;
    random = new SplittableRandom(seed);
  }

  /** The best device with offsets, efficiencies and a law of crosstalk. */
  Device sketch() {
    Device best = attempt(0, COARSE);
    for (double efficiency : EFFICIENCY_GUESSES) {
      Device other = attempt(efficiency, STRETCHED);
      double ratio = evidence.misfit(other) / evidence.misfit(best);
      best = better(best, other);
      // Two attempts seldom end in the same false valley.
      if (Math.abs(ratio - 1) < 0.05 && evidence.misfit(best) < RIGHT_VALLEY) {
        break;
      }
    }
    return best;
  }

  /** Frees every term. */
  Device finish(Device sketch) {
    Device linear = fit(new Device(sketch.values(), sketch.deadHeaters, false), MEDIUM);
    double ratio = evidence.misfit(linear) / evidence.misfit(sketch);
    Device best = refine(sketch);
    if (ratio < 1.1) {
      // An absorber that is not there can always fit a little noise.
      linear = refine(linear);
      return evidence.misfit(linear) < 1.15 * evidence.misfit(best) ? linear : best;
    }
    return best;
  }

  private Device refine(Device start) {
    Device device = start;
    for (int i = 0; i < MAX_TOGGLES; i++) {
      Device fitted = new DeviceFit(evidence, device, FINE).learn(5).device();
      device = toggleHeater(fitted);
      if (device.deadHeaters.equals(fitted.deadHeaters)) {
        break;
      }
    }
    return device;
  }

  private Device attempt(double efficiency, Set<Term> terms) {
    Device best = fit(randomStart(efficiency), terms);
    for (int start = 1; start < Math.max(LEAST_STARTS, EFFORT / evidence.items.size()); start++) {
      best = better(best, fit(randomStart(efficiency), terms));
    }
    return fitWithToggles(fitWithToggles(best, STRETCHED), MEDIUM);
  }

  private Device randomStart(double efficiency) {
    double[] values = new double[Term.TOTAL];
    for (int heater = 0; heater < HEATERS; heater++) {
      values[Term.OFFSET.at(heater)] = random.nextDouble(-Math.PI, Math.PI);
    }
    for (int port = 0; port < PORTS; port++) {
      // Random settings give the drawn chip a mean intensity near 0.5.
      boolean dark = evidence.darkPorts.contains(port);
      values[Term.GAIN.at(port)] = dark ? 0 : Math.log(evidence.meanWatts(port) / 0.5);
    }
    values[Term.EFFICIENCY.at(0)] = efficiency;
    return new Device(values, Set.of(), true);
  }

  private Device fitWithToggles(Device start, Set<Term> terms) {
    Device device = fit(start, terms);
    for (int i = 0; i < MAX_TOGGLES; i++) {
      Device toggled = toggleHeater(device);
      if (toggled.deadHeaters.equals(device.deadHeaters)) {
        break;
      }
      device = fit(toggled, terms);
    }
    return device;
  }

  /** Calls one heater dead, or alive again, if that fits better than the device as it is. */
  private Device toggleHeater(Device device) {
    Device best = device;
    double least = evidence.misfit(device);
    for (int heater = 0; heater < HEATERS; heater++) {
      Set<Integer> dead = new HashSet<>(device.deadHeaters);
      if (!dead.remove(heater)) {
        dead.add(heater);
      }
      Device toggled =
          new Device(device.values(), dead, device.absorber).with(Term.EFFICIENCIES, heater, 0);
      // The squared misfit is nearly a sinusoid in one phase, so three points place its minimum.
      Phasor wave = Phasor.ZERO;
      for (int third = 0; third < 3; third++) {
        double offset = 2 * Math.PI * third / 3;
        double misfit = evidence.misfit(toggled.with(Term.OFFSET, heater, offset));
        wave = wave.plus(Phasor.polar(-misfit * misfit, offset));
      }
      Device trial = toggled.with(Term.OFFSET, heater, wave.phase());
      double misfit = evidence.misfit(trial);
      if (misfit < least) {
        least = misfit;
        best = trial;
      }
    }
    return best;
  }

  private Device fit(Device start, Set<Term> terms) {
    return fit(evidence, start, terms);
  }

  static Device fit(Evidence evidence, Device start, Set<Term> terms) {
    return new DeviceFit(evidence, start, terms).descend(50, 3e-3).device();
  }

  private Device better(Device a, Device b) {
    return evidence.misfit(b) < evidence.misfit(a) ? b : a;
  }

  private static Set<Term> union(Set<Term> terms, Term... more) {
    Set<Term> all = EnumSet.copyOf(terms);
    all.addAll(Arrays.asList(more));
    return all;
  }
}
