package eigenlight.train;

import eigenlight.data.Dataset;
import eigenlight.data.Datasets;
import eigenlight.data.Domain;
import eigenlight.data.Evaluation;
import eigenlight.data.Examples;
import eigenlight.data.Form;
import eigenlight.data.Placement;
import eigenlight.data.Question;
import eigenlight.data.Samples;
import eigenlight.data.SymmetricMatrix;
import eigenlight.io.InputException;
import eigenlight.io.Text;
import eigenlight.optics.Detector;
import eigenlight.optics.Hardware;
import eigenlight.optics.Light;
import eigenlight.optics.Network;
import eigenlight.optics.Nonlinearity;
import eigenlight.optics.Parameters;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Function;

/**
 * A network trained to give eigenvalues, with the domain that it holds on and the exact steps that
 * a matrix takes on its way in. Immutable.
 */
public final class Model {
  private final Regressor regressor;
  private final Question question;
  private final Domain domain;
  private final Form form;
  private final Origin origin;

  Model(Regressor regressor, Question question, Domain domain, Form form, Origin origin) {
    this.regressor = regressor;
    this.question = question;
    this.domain = domain;
    InputException.require(
        network().features() == question.features() && network().outputs() == question.outputs(),
        "a " + network() + " cannot be a model of the kind " + question);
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

  /** Writes the model as JSON. Any other file of this name is kept beside it. */
  public void save(String file) {
    save(Path.of(file));
  }

  /** The part from a placed matrix's row of inputs to its row of outputs. */
  public Regressor regressor() {
    return regressor;
  }

  public Network network() {
    return regressor.network();
  }

  public int order() {
    return question.order();
  }

  /** Whether it takes complex matrices, and whether it finds vectors. */
  public Question question() {
    return question;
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

  /** The exact steps that a matrix takes before the network. */
  public Form form() {
    return form;
  }

  /** The command that made it, and its scores on validation data. */
  public Origin origin() {
    return origin;
  }

  /** The same model with other values, for a network of the same order. */
  public Model with(Parameters other) {
    return with(regressor.with(other));
  }

  /** The same values on other hardware, with no retraining. */
  public Model with(Hardware other) {
    return with(regressor.with(other));
  }

  public Model with(Regressor other) {
    return new Model(other, question, domain, form, origin);
  }

  public Model with(Origin other) {
    return new Model(regressor, question, domain, form, other);
  }

  /** The same model with one draw of Gaussian error on every phase. */
  public Model withPhaseNoise(double radians, long seed) {
    return withPhaseNoise(radians, new SplittableRandom(seed));
  }

  private Model withPhaseNoise(double radians, SplittableRandom random) {
    return with(regressor.withPhaseNoise(radians, random));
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

  /** The same for a real matrix given by all its rows. */
  public Solution solve(double[][] matrix) {
    return solve(SymmetricMatrix.of(matrix));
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
    question.requireOrder(matrix.order());
    Optional<Placement> placement = domain.place(matrix);
    if (placement.isEmpty()) {
      throw new InputException(
          "no exact stretch or shift brings " + matrix + " into the model's domain of " + domain);
    }
    return placement.get();
  }

  /** Scores the outputs as they leave the readout, on matrices within the domain. */
  public Evaluation evaluate(Samples samples) {
    return evaluate(samples, regressor::predict);
  }

  /** The same for another predictor of the rows, such as a chip or a control. */
  public Evaluation evaluate(Samples samples, Function<Examples, double[]> predictor) {
    question.requireOrder(samples.order());
    samples.requireWithin(domain);
    return samples.evaluate(form, question, predictor, domain.tolerance());
  }

  /** Matrices within the domain, after the exact steps, as rows of inputs and targets. */
  public Examples examples(Samples samples) {
    return samples.examples(form, question);
  }

  /**
   * The standard dataset of its kind, with at most about this many training matrices. Its
   * validation and test sets do not depend on that number. A model of a user's own family has none.
   */
  public Optional<Dataset> standardData(int training) {
    // The paper's recipe, which alone reads a plain ratio, sees no more than the paper's data.
    return Datasets.standard(domain, question, training, network().detector() != Detector.RATIO);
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
    return regressor.light(
        matrices.stream()
            .flatMapToDouble(matrix -> Arrays.stream(question.row(form.place(matrix).matrix())))
            .toArray());
  }

  @Override
  public String toString() {
    if (Double.isNaN(origin.validationRmse())) {
      return "partly trained " + network();
    }
    String electronics = network().electronicNonlinearity();
    return Text.format(
        "%s model on %s%s: validation accuracy %s, RMSE %s%s",
        question,
        network().mesh(),
        network().passes() > 1 ? " in " + network().passes() + " passes" : "",
        Text.percent(origin.validationAccuracy()),
        Text.rounded(origin.validationRmse(), 3),
        electronics.isEmpty() ? "" : "; " + electronics);
  }
}
