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

  final Structure structure;
  private final double[] values;
  private final Set<Integer> deadHeaters;

  // Made on demand, since a device is often only one link in a chain of changes.
  private final Supplier<Heaters> heaters;
  private final Supplier<Hardware> hardware;

  FittedChip(Structure structure, double[] values, Set<Integer> deadHeaters) {
    this.structure = structure;
    this.values = values.clone();
    this.deadHeaters = ImmutableSortedSet.copyOf(deadHeaters);
    heaters = Suppliers.memoize(() -> new Heaters(structure, this.values, this.deadHeaters));
    hardware = Suppliers.memoize(() -> structure.optics.hardware(this.values));
  }

  /** The chip as designed, with a gain of one watt for each unit of intensity. */
  public static FittedChip of(ChipDesign design) {
    Structure structure = new Structure(design);
    return new FittedChip(structure, new double[structure.size], Set.of());
  }

  public ChipDesign design() {
    return structure.design;
  }

  public double[] get(ParameterGroup group) {
    return Arrays.stream(structure.places(group)).mapToDouble(place -> values[place]).toArray();
  }

  public FittedChip with(ParameterGroup group, double... members) {
    int[] places = structure.places(group);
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
    Crosstalk crosstalk = structure.crosstalk;
    double[] changed = values();
    for (int heater = 0; heater < structure.heaters; heater++) {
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
          heater >= 0 && heater < structure.heaters,
          "a dead heater must be from 0 to " + (structure.heaters - 1) + ", not " + heater);
    }
    return new FittedChip(structure, values, dead);
  }

  /** The same chip with plain waveguides in place of its nonlinear elements. */
  FittedChip linear() {
    Structure plain = new Structure(design().with(design().mesh().linear()));
    double[] kept = new double[plain.size];
    for (ParameterGroup group : ParameterGroup.values()) {
      int[] places = plain.places(group);
      for (int i = 0; i < places.length; i++) {
        kept[places[i]] = values[structure.at(group, i)];
      }
    }
    // The gains take over the light that the elements cost.
    double passed = design().nonlinearity().transmission(laser() * FULL_INTENSITY / 16);
    for (int place : plain.places(ParameterGroup.GAINS)) {
      kept[place] += design().mesh().count(Layer.Kind.NONLINEAR) * Math.log(Math.max(1e-3, passed));
    }
    return new FittedChip(plain, kept, deadHeaters);
  }

  public Heaters heaters() {
    return heaters.get();
  }

  /** The optical flaws and the laser's level, as the engine takes them. */
  public Hardware hardware() {
    return hardware.get();
  }

  /** The laser's power against the design's. Only a nonlinearity reveals it; otherwise it is 1. */
  public double laser() {
    return structure.optics.laser < 0 ? 1 : Math.exp(values[structure.optics.laser]);
  }

  /** The watts at each port for these phases and these open inputs. */
  public double[] watts(double[] phases, List<Integer> lit) {
    float[][] column = new float[phases.length][];
    Arrays.setAll(column, heater -> new float[] {(float) phases[heater]});
    float[][] sources = new float[2 * design().sources()][1];
    setSources(lit, sources, 0);
    float[][] fields = new float[2 * structure.ports][1];
    Propagator engine = structure.engine.get();
    engine.use(hardware());
    engine.forward(column, sources, 1, fields);
    double[] watts = new double[structure.ports];
    Arrays.setAll(
        watts, p -> watts(p, Math.pow(fields[2 * p][0], 2) + Math.pow(fields[2 * p + 1][0], 2)));
    return watts;
  }

  /** What a port's meter reads when this intensity leaves the mesh. */
  public double watts(int port, double intensity) {
    double light = intensity / laser();
    return gain(port)
        * (light / (1 + compression(port) * light) + value(ParameterGroup.DARK_LEVELS, port));
  }

  /** The inverse of {@link #watts(int, double)}. */
  public double intensity(int port, double watts) {
    double sensed = watts / gain(port) - value(ParameterGroup.DARK_LEVELS, port);
    return laser() * sensed / (1 - compression(port) * sensed);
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

  double gain(int port) {
    return Math.exp(value(ParameterGroup.GAINS, port));
  }

  double[] values() {
    return values.clone();
  }

  FittedChip with(double[] changed) {
    return new FittedChip(structure, changed, deadHeaters);
  }

  private double compression(int port) {
    return value(ParameterGroup.COMPRESSIONS, port) / FULL_INTENSITY;
  }

  private double value(ParameterGroup group, int member) {
    return values[structure.at(group, member)];
  }
}
