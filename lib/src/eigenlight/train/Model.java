package eigenlight.train;

import eigenlight.data.Domain;
import eigenlight.data.Evaluation;
import eigenlight.data.Placement;
import eigenlight.data.Samples;
import eigenlight.data.SymmetricMatrix;
import eigenlight.io.InputException;
import eigenlight.io.Text;
import eigenlight.optics.Detector;
import eigenlight.optics.Feed;
import eigenlight.optics.Hardware;
import eigenlight.optics.Light;
import eigenlight.optics.Network;
import eigenlight.optics.Parameters;
import eigenlight.optics.Part;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;

/** A trained network, with the domain that it holds on. Immutable. */
public final class Model {
  private final Parameters parameters;
  private final Units units;
  private final Domain domain;
  private final Origin origin;

  Model(Parameters parameters, Units units, Domain domain, Origin origin) {
    this.parameters = parameters;
    this.units = units;
    this.domain = domain;
    this.origin = origin;
  }

  public static Model load(Path file) {
    return ModelFile.FORMAT.read(file, ModelFile::fromJson);
  }

  public static Model load(String file) {
    return load(Path.of(file));
  }

  public void save(Path file) {
    ModelFile.FORMAT.write(file, ModelFile.toJson(this));
  }

  public void save(String file) {
    save(Path.of(file));
  }

  public Network network() {
    return parameters.network();
  }

  public int order() {
    return network().order();
  }

  public Parameters parameters() {
    return parameters;
  }

  public Domain domain() {
    return domain;
  }

  public Origin origin() {
    return origin;
  }

  /** The same model with other values, for a network of the same order. */
  public Model with(Parameters other) {
    requireOrder(other.network().order());
    return new Model(other, units, domain, origin);
  }

  public Model with(Origin other) {
    return new Model(parameters, units, domain, other);
  }

  /** The same model, recording the command that made it. */
  public Model madeBy(String command) {
    return with(
        new Origin(command, origin.seed(), origin.validationRmse(), origin.validationAccuracy()));
  }

  /** Estimates the eigenvalues of a matrix such as {@code "4 1; 1 3"}. */
  public Solution solve(String matrix) {
    return solve(SymmetricMatrix.parse(matrix));
  }

  /** Stretches and shifts the matrix into the domain where that is exact, and else refuses it. */
  public Solution solve(SymmetricMatrix matrix) {
    return Solver.of(this, "this model").solve(matrix);
  }

  /** Brings a matrix into the domain by exact steps, or refuses it. */
  public Placement place(SymmetricMatrix matrix) {
    requireOrder(matrix.order());
    Optional<Placement> placement = domain.place(matrix);
    if (placement.isEmpty()) {
      throw new InputException(
          "no exact stretch or shift brings " + matrix + " into the model's domain of " + domain);
    }
    return placement.get();
  }

  public Evaluation evaluate(Samples samples) {
    return new Predictor(this, Hardware.IDEAL).evaluate(samples);
  }

  /** The accuracy over several draws of Gaussian noise on every mesh phase. */
  public Spread accuracyUnderNoise(Samples samples, double radians, int draws, long seed) {
    Predictor predictor = new Predictor(this, Hardware.IDEAL);
    SplittableRandom random = new SplittableRandom(seed);
    double[] accuracies = new double[draws];
    for (int draw = 0; draw < draws; draw++) {
      accuracies[draw] = predictor.drawPhaseNoise(radians, random).evaluate(samples).accuracy();
    }
    return Spread.of(accuracies);
  }

  /** A matrix's elements as the feed sees them: centred and scaled. */
  public float[] inputs(SymmetricMatrix placed) {
    requireOrder(placed.order());
    float[] inputs = new float[network().elements()];
    for (int i = 0; i < inputs.length; i++) {
      inputs[i] = units.input(i, placed.element(i));
    }
    return inputs;
  }

  /**
   * Whether a placed matrix lies in a corner of the domain, where training saw few like it and
   * errors are above the typical one: its standardised elements have a mean square above 2.
   */
  boolean isRare(SymmetricMatrix placed) {
    double squares = 0;
    for (float input : inputs(placed)) {
      squares += input * input;
    }
    return network().feed() != Feed.DIRECT && squares > 2 * network().elements();
  }

  /** The light in every waveguide. Depth 0 holds the fields that a chip's inputs must make. */
  public Light light(List<SymmetricMatrix> placed, Hardware hardware) {
    int each = network().elements();
    float[] inputs = new float[placed.size() * each];
    int at = 0;
    for (SymmetricMatrix matrix : placed) {
      System.arraycopy(inputs(matrix), 0, inputs, at++ * each, each);
    }
    return new Light(parameters, hardware, inputs);
  }

  public Light light(List<SymmetricMatrix> placed) {
    return light(placed, Hardware.IDEAL);
  }

  /** The eigenvalue that an intensity at an output port stands for. */
  public double eigenvalue(int port, double intensity) {
    double output = Math.exp(parameters.get(Part.LOG_OUTPUT_RATIO)[0]) * intensity;
    if (network().detector() == Detector.PER_PORT) {
      output *= parameters.get(Part.PORT_SCALES)[port];
      output += parameters.get(Part.PORT_OFFSETS)[port];
    }
    return units.eigenvalue(port, output);
  }

  Units units() {
    return units;
  }

  void requireOrder(int order) {
    if (order != order()) {
      throw new InputException("the model is for order " + order() + ", not " + order);
    }
  }

  @Override
  public String toString() {
    if (Double.isNaN(origin.validationRmse())) {
      return "partly trained " + network();
    }
    return Text.format(
        "%dx%d model of %d phases: validation accuracy %s, RMSE %s",
        order(),
        order(),
        network().mesh().phases(),
        Text.percent(origin.validationAccuracy()),
        Text.rounded(origin.validationRmse(), 3));
  }
}
