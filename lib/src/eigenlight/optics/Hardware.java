package eigenlight.optics;

import static eigenlight.io.InputException.require;

import eigenlight.io.InputException;
import eigenlight.io.JsonObject;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.commons.math3.complex.Complex;

/**
 * How one fabricated chip departs from its design. Start from {@link #IDEAL}; whatever is not set
 * is as designed. Arms, sources and nonlinear elements are numbered as in {@link
 * ChipDesign#sections}. Immutable.
 */
public final class Hardware {
  public static final Hardware IDEAL =
      new Hardware(new double[0], new double[0], new TreeMap<>(), new TreeMap<>());

  static final int MAX_INDEX = 2_100_000;

  // Complex factors, as real and imaginary part. Those past the end are 1.
  private final double[] arms;
  private final double[] sources;
  private final SortedMap<Integer, List<Double>> elements;
  private final SortedMap<Integer, Double> stuck;

  private Hardware(
      double[] arms,
      double[] sources,
      SortedMap<Integer, List<Double>> elements,
      SortedMap<Integer, Double> stuck) {
    this.arms = arms;
    this.sources = sources;
    this.elements = elements;
    this.stuck = stuck;
  }

  /**
   * Multiplies an arm's designed weight by {@code amplitude·e^(i·radians)}.
   *
   * @param waveguide counted through the mesh, channel by channel as they enter each section
   * @param side 0 for the arm towards the lower output, 1 for the upper
   */
  public Hardware withArm(int waveguide, int side, double amplitude, double radians) {
    require(side == 0 || side == 1, "an arm's side is 0 or 1, not " + side);
    return withArms(set(arms, 2 * index(waveguide) + side, amplitude, radians));
  }

  /** Sets the factors on the first arms, each as its real and its imaginary part. */
  public Hardware withArms(double[] factors) {
    return new Hardware(complex(factors), sources, elements, stuck);
  }

  /** Multiplies a source's field. The laser's level and an input's coupling both enter here. */
  public Hardware withSource(int source, double amplitude, double radians) {
    return withSources(set(sources, index(source), amplitude, radians));
  }

  /** Sets the factors on the first sources, each as its real and its imaginary part. */
  public Hardware withSources(double[] factors) {
    return new Hardware(arms, complex(factors), elements, stuck);
  }

  /** Gives one nonlinear element its own values for the parameters of the chip's nonlinearity. */
  public Hardware withElement(int element, double... values) {
    SortedMap<Integer, List<Double>> more = new TreeMap<>(elements);
    more.put(index(element), Arrays.stream(values).boxed().toList());
    return new Hardware(arms, sources, more, stuck);
  }

  /** The same for a chip whose nonlinearity is the saturable absorber. */
  public Hardware withAbsorber(int element, Absorber absorber) {
    return withElement(element, Nonlinearities.of(absorber).values());
  }

  /** Holds a heater's shifter at one phase, whatever a model asks for. */
  public Hardware withStuckHeater(int heater, double radians) {
    require(Double.isFinite(radians), "a stuck heater needs a finite phase");
    SortedMap<Integer, Double> more = new TreeMap<>(stuck);
    more.put(index(heater), radians);
    return new Hardware(arms, sources, elements, more);
  }

  public double armRe(int arm) {
    return 2 * index(arm) < arms.length ? arms[2 * arm] : 1;
  }

  public double armIm(int arm) {
    return 2 * index(arm) < arms.length ? arms[2 * arm + 1] : 0;
  }

  public double sourceRe(int source) {
    return 2 * index(source) < sources.length ? sources[2 * source] : 1;
  }

  public double sourceIm(int source) {
    return 2 * index(source) < sources.length ? sources[2 * source + 1] : 0;
  }

  /** Whether the sources are given, and so bound the fields that modulators can make. */
  public boolean hasSources() {
    return sources.length > 0;
  }

  /** The field that one heater's arm of a modulator adds to its input, at a phase of zero. */
  public Complex modulatorField(ChipDesign design, int heater) {
    require(index(heater) < design.modulatorHeaters(), "heater " + heater + " is in no modulator");
    Section modulators = design.sections().get(0);
    int arm = modulators.armNumber(heater, 0);
    return new Complex(sourceRe(heater), sourceIm(heater))
        .multiply(new Complex(armRe(arm), armIm(arm)))
        .multiply(ChipDesign.FULL_FIELD * modulators.armsOf(heater).get(0).re());
  }

  /**
   * The phases of an input's two modulator heaters that make this field, or the nearest one within
   * their reach. The two arms' fields and their sum are the sides of a triangle.
   */
  public double[] modulatorPhases(ChipDesign design, int input, Complex field) {
    Complex first = modulatorField(design, 2 * input);
    Complex second = modulatorField(design, 2 * input + 1);
    double a = first.abs();
    double b = second.abs();
    double cosine = (Math.pow(field.abs(), 2) - a * a - b * b) / (2 * a * b);
    double between = Math.acos(Math.max(-1, Math.min(1, cosine)));
    double angle =
        field.getArgument() - Math.atan2(a * Math.sin(between), b + a * Math.cos(between));
    return new double[] {angle + between - first.getArgument(), angle - second.getArgument()};
  }

  /** The nonlinear elements that have values of their own. */
  public Map<Integer, List<Double>> elements() {
    return Collections.unmodifiableMap(elements);
  }

  /** Each stuck heater's phase in radians. */
  public Map<Integer, Double> stuckHeaters() {
    return Collections.unmodifiableMap(stuck);
  }

  /** Fails if it names a part that this design lacks. */
  public void requireFits(ChipDesign design) {
    fit("arm", arms.length / 2, design.arms());
    fit("source", sources.length / 2, design.sources());
    fit("heater", stuck.isEmpty() ? 0 : stuck.lastKey() + 1, design.heaters());
    fit(
        "nonlinear element",
        elements.isEmpty() ? 0 : elements.lastKey() + 1,
        design.nonlinearElements());
    for (List<Double> values : elements.values()) {
      if (values.size() != design.nonlinearity().parameters().size()) {
        throw new InputException(values + " are not the parameters of " + design.nonlinearity());
      }
    }
  }

  public Map<String, Object> toJson() {
    List<Double> values = new ArrayList<>();
    elements.values().forEach(values::addAll);
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("arms", arms.clone());
    json.put("sources", sources.clone());
    json.put("elements", List.copyOf(elements.keySet()));
    json.put("elementValues", values);
    json.put("stuckHeaters", List.copyOf(stuck.keySet()));
    json.put("stuckRadians", List.copyOf(stuck.values()));
    return json;
  }

  public static Hardware fromJson(JsonObject json, ChipDesign design) {
    Hardware hardware = IDEAL.withArms(json.numbers("arms")).withSources(json.numbers("sources"));
    List<Integer> elements = json.integers("elements");
    int each = design.nonlinearity().parameters().size();
    double[] values = json.numbers("elementValues", each * elements.size());
    for (int i = 0; i < elements.size(); i++) {
      hardware =
          hardware.withElement(
              elements.get(i), Arrays.copyOfRange(values, each * i, each * (i + 1)));
    }
    List<Integer> heaters = json.integers("stuckHeaters");
    double[] radians = json.numbers("stuckRadians", heaters.size());
    for (int i = 0; i < radians.length; i++) {
      hardware = hardware.withStuckHeater(heaters.get(i), radians[i]);
    }
    hardware.requireFits(design);
    return hardware;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Hardware that
        && Arrays.equals(arms, that.arms)
        && Arrays.equals(sources, that.sources)
        && elements.equals(that.elements)
        && stuck.equals(that.stuck);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(arms) ^ stuck.hashCode();
  }

  @Override
  public String toString() {
    return equals(IDEAL) ? "ideal hardware" : "the flaws of one chip";
  }

  private static void fit(String part, int used, int count) {
    if (used > count) {
      throw new InputException(
          "the hardware sets " + part + " " + (used - 1) + ", and the chip has " + count);
    }
  }

  private static int index(int index) {
    if (index < 0 || index > MAX_INDEX) {
      throw new InputException("no chip has a part numbered " + index);
    }
    return index;
  }

  private static double[] complex(double[] factors) {
    require(factors.length % 2 == 0, "each factor needs a real and an imaginary part");
    return factors.clone();
  }

  private static double[] set(double[] factors, int index, double amplitude, double radians) {
    require(Double.isFinite(amplitude + radians), "a factor needs a finite amplitude and phase");
    double[] longer = Arrays.copyOf(factors, Math.max(factors.length, 2 * index + 2));
    for (int i = factors.length; i < longer.length; i += 2) {
      longer[i] = 1;
    }
    longer[2 * index] = amplitude * Math.cos(radians);
    longer[2 * index + 1] = amplitude * Math.sin(radians);
    return longer;
  }
}
