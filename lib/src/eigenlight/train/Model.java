package eigenlight.train;

import eigenlight.data.Domain;
import eigenlight.data.Evaluation;
import eigenlight.data.Form;
import eigenlight.data.Placement;
import eigenlight.data.Samples;
import eigenlight.data.SymmetricMatrix;
import eigenlight.io.InputException;
import eigenlight.io.Text;
import eigenlight.optics.Hardware;
import eigenlight.optics.Light;
import eigenlight.optics.Network;
import eigenlight.optics.Nonlinearity;
import eigenlight.optics.Parameters;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;

/**
 * A network trained to give eigenvalues, with the domain that it holds on and the exact steps that
 * a matrix takes on its way in. Immutable.
 */
public final class Model {
  private final Regressor regressor;
  private final Domain domain;
  private final Form form;
  private final Origin origin;

  Model(Regressor regressor, Domain domain, Form form, Origin origin) {
    this.regressor = regressor;
    this.domain = domain;
    this.form = form;
    this.origin = origin;
  }

  /** If it has a nonlinearity of your own, pass that too. */
  public static Model load(Path file, Nonlinearity... own) {
    return ModelFile.FORMAT.read(file, json -> ModelFile.fromJson(json, own));
  }

  public static Model load(String file, Nonlinearity... own) {
    return load(Path.of(file), own);
  }

  public void save(Path file) {
    ModelFile.FORMAT.write(file, ModelFile.toJson(this));
  }

  public void save(String file) {
    save(Path.of(file));
  }

  /** The part from a placed matrix's upper triangle to its eigenvalues. */
  public Regressor regressor() {
    return regressor;
  }

  public Network network() {
    return regressor.network();
  }

  public int order() {
    return network().outputs();
  }

  public Parameters parameters() {
    return regressor.parameters();
  }

  /** The flaws that it was trained for, and is simulated with. */
  public Hardware hardware() {
    return regressor.hardware();
  }

  public Domain domain() {
    return domain;
  }

  public Form form() {
    return form;
  }

  public Origin origin() {
    return origin;
  }

  /** The same model with other values, for a network of the same order. */
  public Model with(Parameters other) {
    return new Model(regressor.with(other), domain, form, origin);
  }

  /** The same values on other hardware, with no retraining. */
  public Model with(Hardware other) {
    return new Model(regressor.with(other), domain, form, origin);
  }

  public Model with(Origin other) {
    return new Model(regressor, domain, form, other);
  }

  /** The same model with one draw of Gaussian error on every phase. */
  public Model withPhaseNoise(double radians, long seed) {
    return withPhaseNoise(radians, new SplittableRandom(seed));
  }

  private Model withPhaseNoise(double radians, SplittableRandom random) {
    return new Model(regressor.withPhaseNoise(radians, random), domain, form, origin);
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

  /** Brings a matrix into the domain and the model's form by exact steps, or refuses it. */
  public Placement place(SymmetricMatrix matrix) {
    Placement within = placeInDomain(matrix);
    return within.then(form.place(within.matrix()));
  }

  Placement placeInDomain(SymmetricMatrix matrix) {
    requireOrder(matrix.order());
    Optional<Placement> placement = domain.place(matrix);
    if (placement.isEmpty()) {
      throw new InputException(
          "no exact stretch or shift brings " + matrix + " into the model's domain of " + domain);
    }
    return placement.get();
  }

  /** Scores the outputs as they leave the readout, on matrices within the domain. */
  public Evaluation evaluate(Samples samples) {
    requireOrder(samples.order());
    samples.requireWithin(domain);
    return samples.in(form).evaluate(regressor::predict, domain.tolerance());
  }

  /** The accuracy over several draws of Gaussian noise on every phase that the model sets. */
  public Spread accuracyUnderNoise(Samples samples, double radians, int draws, long seed) {
    InputException.require(draws >= 1, "noise needs at least one draw, not " + draws);
    SplittableRandom random = new SplittableRandom(seed);
    double[] accuracies = new double[draws];
    for (int draw = 0; draw < draws; draw++) {
      accuracies[draw] = withPhaseNoise(radians, random).evaluate(samples).accuracy();
    }
    return Spread.of(accuracies);
  }

  /** The light in every waveguide, for matrices within the domain. Depth 0 is the mesh's inputs. */
  public Light light(List<SymmetricMatrix> matrices) {
    List<SymmetricMatrix> placed = new ArrayList<>();
    for (SymmetricMatrix matrix : matrices) {
      placed.add(form.place(matrix).matrix());
    }
    return regressor.light(rows(placed));
  }

  /** The eigenvalues of one placed matrix after another, in simulation. */
  double[] predict(List<SymmetricMatrix> placed) {
    return regressor.predictRows(rows(placed));
  }

  private double[] rows(List<SymmetricMatrix> matrices) {
    int each = network().features();
    double[] rows = new double[matrices.size() * each];
    int at = 0;
    for (SymmetricMatrix matrix : matrices) {
      requireOrder(matrix.order());
      System.arraycopy(matrix.upper(), 0, rows, at++ * each, each);
    }
    return rows;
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
    String electronics = network().electronicNonlinearity();
    return Text.format(
        "%dx%d model on %s: validation accuracy %s, RMSE %s%s",
        order(),
        order(),
        network().mesh(),
        Text.percent(origin.validationAccuracy()),
        Text.rounded(origin.validationRmse(), 3),
        electronics.isEmpty() ? "" : "; " + electronics);
  }
}
