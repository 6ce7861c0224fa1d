package eigenlight.optics;

import static eigenlight.io.InputException.require;

import eigenlight.io.InputException;
import eigenlight.io.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.DoubleStream;

/**
 * What a nonlinear layer does to a field z of intensity I = |z|²: it multiplies z by {@code
 * amplitude(I)·e^(i·phase(I))}. A fully lit input has I = 256. Immutable.
 *
 * <pre>{@code
 * var twoPhoton = Nonlinearity.named("two-photon")
 *     .parameter("beta", 0.01).trained("beta", 0, 0.1)
 *     .amplitude((i, p) -> Math.pow(1 + p[0] * i, -0.5),
 *                (i, p) -> -0.5 * p[0] * Math.pow(1 + p[0] * i, -1.5));
 * twoPhoton.checkDerivative();
 * }</pre>
 */
public final class Nonlinearity {
  // From darkness to several inputs' light in one waveguide.
  private static final double[] PROBES = {0, 0.03, 0.2, 1, 3.3, 11, 37, 120, 256, 700};

  /** A function of the intensity, and of the parameters in the order of their definition. */
  @FunctionalInterface
  public interface Curve {
    double at(double intensity, double[] parameters);
  }

  /** A named constant. Training may move it from {@code least} to {@code greatest}. */
  public record Parameter(String name, double value, double least, double greatest) {
    public Parameter {
      require(
          name.matches("\\w+") && !name.equals("name") && !name.equals("trained"),
          "a parameter's name is one word, other than 'name' and 'trained', not '" + name + "'");
      require(Double.isFinite(value + least + greatest), "'" + name + "' must be finite");
      require(
          least <= value && value <= greatest,
          Text.format("'%s' is %s, outside its range of %s to %s", name, value, least, greatest));
    }

    public boolean isTrained() {
      return least < greatest;
    }
  }

  /** A curve, and its derivative by the intensity. */
  private record Law(Curve value, Curve derivative) {}

  private final String name;
  private final List<Parameter> parameters;
  private final Law amplitude;
  private final Law phase;

  private Nonlinearity(String name, List<Parameter> parameters, Law amplitude, Law phase) {
    this.name = name;
    this.parameters = List.copyOf(parameters);
    this.amplitude = amplitude;
    this.phase = phase;
  }

  /** A plain waveguide to build on. Files know the nonlinearity by this name. */
  public static Nonlinearity named(String name) {
    require(
        !Nonlinearities.NAMES.contains(name),
        "'" + name + "' is built in; give your own nonlinearity another name");
    return plain(name);
  }

  static Nonlinearity plain(String name) {
    Curve zero = (intensity, p) -> 0;
    return new Nonlinearity(
        name, List.of(), new Law((intensity, p) -> 1, zero), new Law(zero, zero));
  }

  /** Adds a parameter, which the curves find next in their array. */
  public Nonlinearity parameter(String key, double value) {
    List<Parameter> more = new ArrayList<>(parameters);
    for (Parameter parameter : parameters) {
      require(!parameter.name().equals(key), name + " has a parameter '" + key + "' already");
    }
    more.add(new Parameter(key, value, value, value));
    return new Nonlinearity(name, more, amplitude, phase);
  }

  /** Gives a parameter another value. */
  public Nonlinearity with(String key, double value) {
    Parameter old = parameters.get(index(key));
    return replace(
        old.isTrained()
            ? new Parameter(key, value, old.least(), old.greatest())
            : new Parameter(key, value, value, value));
  }

  /** Lets training move a parameter, within the range that could be built. */
  public Nonlinearity trained(String key, double least, double greatest) {
    return replace(new Parameter(key, value(key), least, greatest));
  }

  /** Sets the factor on the field's amplitude, with its derivative by the intensity. */
  public Nonlinearity amplitude(Curve factor, Curve derivative) {
    return new Nonlinearity(name, parameters, new Law(factor, derivative), phase);
  }

  /** The same with the derivative found numerically, which trains more slowly. */
  public Nonlinearity amplitude(Curve factor) {
    return amplitude(factor, numerical(factor));
  }

  /** Sets the radians added to the field's phase, with their derivative by the intensity. */
  public Nonlinearity phase(Curve radians, Curve derivative) {
    return new Nonlinearity(name, parameters, amplitude, new Law(radians, derivative));
  }

  /** The same with the derivative found numerically, which trains more slowly. */
  public Nonlinearity phase(Curve radians) {
    return phase(radians, numerical(radians));
  }

  public String name() {
    return name;
  }

  public List<Parameter> parameters() {
    return parameters;
  }

  public double value(String key) {
    return parameters.get(index(key)).value();
  }

  /** The parameters' values, as the curves take them. */
  public double[] values() {
    double[] values = new double[parameters.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = parameters.get(i).value();
    }
    return values;
  }

  /** The fraction of this intensity that passes. */
  public double transmission(double intensity) {
    return Math.pow(amplitudeAt(intensity, values()), 2);
  }

  public double amplitudeAt(double intensity, double[] values) {
    return amplitude.value().at(intensity, sized(values));
  }

  public double phaseAt(double intensity, double[] values) {
    return phase.value().at(intensity, sized(values));
  }

  public double amplitudeDerivativeAt(double intensity, double[] values) {
    return amplitude.derivative().at(intensity, sized(values));
  }

  public double phaseDerivativeAt(double intensity, double[] values) {
    return phase.derivative().at(intensity, sized(values));
  }

  /** Holds both derivatives against finite differences. It throws if one is wrong. */
  public String checkDerivative() {
    double worst = Math.max(check("amplitude", amplitude), check("phase", phase));
    return Derivatives.verdict(name, worst);
  }

  /**
   * What a file keeps of a user's own curves, which it cannot hold: the parameters' values, and
   * with those the amplitude and the phase at a few intensities.
   */
  double[] samples() {
    return samples(values());
  }

  /** Fails unless these curves still give the {@link #samples} that a file was saved with. */
  void requireSamples(double[] stored) {
    double[] now = samples(Arrays.copyOf(stored, parameters.size()));
    boolean same = now.length == stored.length;
    for (int i = 0; same && i < now.length; i++) {
      same = Math.abs(now[i] - stored[i]) <= 1e-6 * (1e-3 + Math.abs(stored[i]));
    }
    require(
        same,
        "it was saved under another definition of the nonlinearity '"
            + name
            + "'; load it with that one, or make the file anew");
  }

  private double[] samples(double[] values) {
    return DoubleStream.concat(
            Arrays.stream(values),
            Arrays.stream(PROBES)
                .flatMap(i -> DoubleStream.of(amplitudeAt(i, values), phaseAt(i, values))))
        .toArray();
  }

  /** Fails unless training could rely on it. */
  void requireSound() {
    for (double intensity : PROBES) {
      double factor = amplitudeAt(intensity, values());
      if (!Double.isFinite(factor + phaseAt(intensity, values()))
          || (Nonlinearities.NAMES.contains(name) && Math.abs(factor) > 1 + 1e-12)) {
        throw new InputException(
            this + " has no physical transmission at intensity " + Text.brief(intensity));
      }
    }
    checkDerivative();
  }

  private double check(String what, Law law) {
    double[] values = values();
    double worst = 0;
    for (double intensity : PROBES) {
      worst =
          Math.max(
              worst,
              Derivatives.compare(
                  "the derivative of " + name + "'s " + what + " at intensity",
                  i -> law.value().at(i, values),
                  intensity,
                  law.derivative().at(intensity, values)));
    }
    return worst;
  }

  private static Curve numerical(Curve curve) {
    return (intensity, p) -> Derivatives.of(i -> curve.at(i, p), intensity);
  }

  private double[] sized(double[] values) {
    if (values.length != parameters.size()) {
      throw new InputException(
          this + " takes " + parameters.size() + " values, not " + values.length);
    }
    return values;
  }

  private Nonlinearity replace(Parameter parameter) {
    List<Parameter> changed = new ArrayList<>(parameters);
    changed.set(index(parameter.name()), parameter);
    return new Nonlinearity(name, changed, amplitude, phase);
  }

  private int index(String key) {
    for (int i = 0; i < parameters.size(); i++) {
      if (parameters.get(i).name().equals(key)) {
        return i;
      }
    }
    throw new InputException(this + " has no parameter '" + key + "'");
  }

  /** Functions cannot be compared, so the name stands for them. */
  @Override
  public boolean equals(Object other) {
    return other instanceof Nonlinearity that
        && name.equals(that.name)
        && parameters.equals(that.parameters);
  }

  @Override
  public int hashCode() {
    return name.hashCode();
  }

  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(", ", name + " (", ")").setEmptyValue(name);
    for (Parameter parameter : parameters) {
      text.add(parameter.name() + " " + Text.brief(parameter.value()));
    }
    return text.toString();
  }
}
