package eigenlight.chip.fit;

import static eigenlight.optics.ChipDesign.FULL_FIELD;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableSortedSet;
import eigenlight.engine.Propagator;
import eigenlight.io.InputException;
import eigenlight.io.Names;
import eigenlight.optics.ChipDesign;
import eigenlight.optics.Hardware;
import eigenlight.optics.Layer;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** A value for each of a twin's parameters, and the powers that follow from them. Immutable. */
public final class FittedChip {
  static final double FULL_INTENSITY = FULL_FIELD * FULL_FIELD;

  /** Added to every leak, as the derivative by a leak is found by dividing by it. */
  static final double LEAST_LEAK = 1e-7;

  final Layout layout;
  private final double[] values;
  private final Set<Integer> deadHeaters;

  // Made on demand, since many devices are only a step towards another.
  private final Supplier<Heaters> heaters;
  private final Supplier<Hardware> hardware;

  /**
   * One port's meter, which reads {@code gain·(light / (1 + compression·light) + dark)}. The light
   * is the intensity that leaves the mesh, over the laser's level.
   */
  public record Meter(double gain, double dark, double compression, double laser) {
    /** A negative compression never more than doubles a reading, so the law has no pole. */
    private static final double LEAST_DIVISOR = 0.5;

    static Meter of(Layout layout, double[] values, int port) {
      return new Meter(
          Math.exp(values[layout.at(ParameterGroup.GAINS, port)]),
          values[layout.at(ParameterGroup.DARK_LEVELS, port)],
          values[layout.at(ParameterGroup.COMPRESSIONS, port)] / FULL_INTENSITY,
          layout.optics.laser < 0 ? 1 : Math.exp(values[layout.optics.laser]));
    }

    public double watts(double intensity) {
      return gain * (intensity / divisor(intensity) + dark);
    }

    /** The inverse of {@link #watts}. */
    public double intensity(double watts) {
      double sensed = watts / gain - dark;
      return laser * sensed / (1 - compression * sensed);
    }

    /** The derivative of {@link #watts}. */
    public double slope(double intensity) {
      return gain * laser / (divisor(intensity) * divisor(intensity));
    }

    private double divisor(double intensity) {
      double divisor = laser + compression * intensity;
      return divisor > LEAST_DIVISOR * laser ? divisor : LEAST_DIVISOR * laser;
    }
  }

  FittedChip(Layout layout, double[] values, Set<Integer> deadHeaters) {
    this.layout = layout;
    this.values = values.clone();
    this.deadHeaters = ImmutableSortedSet.copyOf(deadHeaters);
    heaters = Suppliers.memoize(() -> new Heaters(layout, this.values, this.deadHeaters));
    hardware = Suppliers.memoize(() -> layout.optics.hardware(this.values));
  }

  /** The chip as designed, with a gain of one watt for each unit of intensity. */
  public static FittedChip of(ChipDesign design) {
    Layout layout = new Layout(design);
    return new FittedChip(layout, new double[layout.size], Set.of());
  }

  public ChipDesign design() {
    return layout.design;
  }

  public double[] get(ParameterGroup group) {
    return Arrays.stream(layout.places(group)).mapToDouble(place -> values[place]).toArray();
  }

  public FittedChip with(ParameterGroup group, double... members) {
    int[] places = layout.places(group);
    InputException.require(
        members.length == places.length && Arrays.stream(members).allMatch(Double::isFinite),
        "'" + Names.of(group) + "' needs " + places.length + " finite numbers");
    double[] changed = values();
    for (int i = 0; i < places.length; i++) {
      changed[places[i]] = members[i];
    }
    return with(changed);
  }

  /** Adds {@code factor} times these to a group's members. */
  public FittedChip plus(ParameterGroup group, double factor, double[] changes) {
    double[] members = get(group);
    InputException.require(changes.length == members.length, "each member needs one change");
    Arrays.setAll(members, i -> members[i] + factor * changes[i]);
    return with(group, members);
  }

  /** Gives each pair of heaters its share of the phase, as far as pairs that lie alike agree. */
  public FittedChip withCrosstalk(PairShare ofItsKind, PairShare ofItsOwn) {
    Crosstalk crosstalk = layout.crosstalk;
    double[] changed = values();
    for (int heater = 0; heater < layout.heaters; heater++) {
      for (int i = 0; i < crosstalk.sources[heater].length; i++) {
        int source = crosstalk.sources[heater][i];
        changed[crosstalk.shared[heater][i]] = ofItsKind.of(heater, source);
        if (crosstalk.own[heater][i] != Crosstalk.NONE) {
          changed[crosstalk.own[heater][i]] = ofItsOwn.of(heater, source);
        }
      }
    }
    return with(changed);
  }

  /** A share of the source's phase that reaches the heater. */
  @FunctionalInterface
  public interface PairShare {
    double of(int heater, int source);
  }

  public Set<Integer> deadHeaters() {
    return deadHeaters;
  }

  public FittedChip withDeadHeaters(Set<Integer> dead) {
    for (int heater : dead) {
      InputException.require(
          heater >= 0 && heater < layout.heaters,
          "a dead heater must be from 0 to " + (layout.heaters - 1) + ", not " + heater);
    }
    return new FittedChip(layout, values, dead);
  }

  /** The same chip with plain waveguides in place of its nonlinear elements, as a fit's start. */
  FittedChip linear() {
    Layout plain = new Layout(design().linear());
    double[] kept = new double[plain.size];
    for (ParameterGroup group : ParameterGroup.values()) {
      int[] places = plain.places(group);
      for (int i = 0; i < Math.min(places.length, layout.places(group).length); i++) {
        kept[places[i]] = values[layout.at(group, i)];
      }
    }
    // The gains take over the light that the elements cost.
    double passed = design().nonlinearity().transmission(laser() * FULL_INTENSITY / 16);
    for (int place : plain.places(ParameterGroup.GAINS)) {
      kept[place] += design().mesh().count(Layer.Kind.NONLINEAR) * Math.log(Math.max(1e-3, passed));
    }
    return new FittedChip(plain, kept, deadHeaters);
  }

  /** Fits these groups to readings, from this start in the right valley. */
  public FittedChip refitted(Observations readings, Set<ParameterGroup> groups, int rounds) {
    return new Refinement(this, readings, groups).learn(rounds);
  }

  Heaters heaters() {
    return heaters.get();
  }

  /** Each shifter's phase at these drives, which are the phases that the design expects, over π. */
  public double[] phases(double[] drives) {
    return heaters().phases(heaters().heats(drives));
  }

  /** The radians that a heater adds to its own waveguide at this drive. */
  public double heat(int heater, double drive) {
    return heaters().heat(heater, drive);
  }

  /** The inverse of {@link #heat}, for a heater that works. */
  public double drive(int heater, double heat) {
    return heaters().drive(heater, heat);
  }

  /** The optical flaws and the laser's level, as the engine takes them. */
  public Hardware hardware() {
    return hardware.get();
  }

  /** The laser's power against the design's. Only a nonlinearity reveals it; otherwise it is 1. */
  public double laser() {
    return meter(0).laser;
  }

  /** The watts at each port for these phases and these open inputs. */
  public double[] watts(double[] phases, List<Integer> lit) {
    float[][] column = new float[phases.length][];
    Arrays.setAll(column, heater -> new float[] {(float) phases[heater]});
    float[][] sources = new float[2 * design().sources()][1];
    setSources(lit, sources, 0);
    float[][] fields = new float[2 * layout.ports][1];
    Propagator engine = layout.engine.get();
    engine.use(hardware());
    engine.forward(column, sources, 1, fields);
    double[] watts = new double[layout.ports];
    Arrays.setAll(
        watts,
        p -> meter(p).watts(Math.pow(fields[2 * p][0], 2) + Math.pow(fields[2 * p + 1][0], 2)));
    return watts;
  }

  public Meter meter(int port) {
    return Meter.of(layout, values, port);
  }

  /** Fills in one sample's fields at the sources. */
  public void setSources(List<Integer> lit, float[][] sources, int sample) {
    for (int source = 0; source < sources.length / 2; source++) {
      boolean open = design().hasModulators() || lit.contains(source);
      boolean leaks = design().isSwitched() && !open;
      double re =
          leaks ? LEAST_LEAK + value(ParameterGroup.SWITCH_LEAKS, 2 * source) : open ? 1 : 0;
      double im = leaks ? value(ParameterGroup.SWITCH_LEAKS, 2 * source + 1) : 0;
      sources[2 * source][sample] = (float) (FULL_FIELD * re);
      sources[2 * source + 1][sample] = (float) (FULL_FIELD * im);
    }
  }

  double[] values() {
    return values.clone();
  }

  FittedChip with(double[] changed) {
    return new FittedChip(layout, changed, deadHeaters);
  }

  private double value(ParameterGroup group, int member) {
    return values[layout.at(group, member)];
  }
}
