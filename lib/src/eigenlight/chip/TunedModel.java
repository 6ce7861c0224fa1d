package eigenlight.chip;

import com.fasterxml.jackson.jr.ob.JSON;
import eigenlight.data.Evaluation;
import eigenlight.data.Samples;
import eigenlight.data.SymmetricMatrix;
import eigenlight.io.InputException;
import eigenlight.io.JsonFormat;
import eigenlight.optics.Detector;
import eigenlight.optics.Hardware;
import eigenlight.optics.Mesh;
import eigenlight.optics.Networks;
import eigenlight.train.Model;
import eigenlight.train.ModelFile;
import eigenlight.train.Parallel;
import eigenlight.train.Regressor;
import eigenlight.train.Solver;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** A model together with the twin that turns it into volts for one chip. Immutable. */
public final class TunedModel {
  private static final JsonFormat FORMAT = new JsonFormat("eigenlight-tuned-model", 2);

  final Hardware hardware;
  private final Model model;
  private final Twin twin;

  private TunedModel(Model model, Twin twin, Hardware hardware) {
    this.model = model;
    this.twin = twin;
    this.hardware = hardware;
  }

  /** Puts a model on a chip as it is. {@link Tuning} then adapts it to the chip's flaws. */
  public static TunedModel of(Model model, Twin twin) {
    Mesh chip = (twin.hasAbsorber() ? Networks.paperChip(2) : Networks.linearChip(2)).mesh();
    InputException.require(
        model.network().mesh().equals(chip) && model.network().detector() != Detector.NONE,
        "the model's mesh is '"
            + model.network().mesh()
            + "' and the chip's is '"
            + chip
            + (twin.hasAbsorber() ? "'" : "', with no absorber"));
    for (int port : twin.darkPorts()) {
      InputException.require(
          port >= model.order(),
          "port " + port + " is dark and a model of order " + model.order() + " reads it");
    }
    return new TunedModel(model, twin, twin.hardware());
  }

  public static TunedModel load(Path file) {
    return FORMAT.read(
        file,
        json -> of(ModelFile.fromJson(json.object("model")), TwinFile.read(json.object("twin"))));
  }

  public static TunedModel load(String file) {
    return load(Path.of(file));
  }

  /** Whether a file holds a tuned model. If it cannot be read, loading it will say why. */
  public static boolean isSavedIn(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      return JSON.std.anyFrom(in) instanceof Map<?, ?> json
          && FORMAT.name().equals(json.get("format"));
    } catch (IOException e) {
      return false;
    }
  }

  public void save(String file) {
    save(Path.of(file));
  }

  public void save(Path file) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("model", ModelFile.toJson(model));
    json.put("twin", TwinFile.write(twin));
    FORMAT.write(file, json);
  }

  public Model model() {
    return model;
  }

  public Twin twin() {
    return twin;
  }

  /**
   * Retrains through the twin, with no readings. {@link Tuning} also refits and checks on the chip.
   */
  public TunedModel retrained(long seed) {
    return new Retraining(model, Tuning.dataFor(model), 1, seed).adapt(this);
  }

  /** Other values for the same network. */
  TunedModel with(Model other) {
    return new TunedModel(other, twin, hardware);
  }

  /** The 53 voltages for each matrix. The caller has placed them in the model's domain. */
  public List<double[]> volts(List<SymmetricMatrix> placed) {
    Regressor onChip = model.with(hardware).regressor();
    return placed.stream().map(matrix -> twin.volts(onChip.phases(matrix.upper()))).toList();
  }

  /** The eigenvalues that a reading stands for, from large to small. */
  public double[] eigenvalues(double[] watts) {
    double[] intensities = new double[watts.length];
    Arrays.setAll(intensities, port -> twin.intensity(port, watts[port]));
    return model.regressor().outputs(intensities);
  }

  /** The eigenvalues of one placed matrix after another, at one reading each. */
  public double[] predict(Chip chip, List<SymmetricMatrix> placed) {
    return predict(chip::read, placed);
  }

  /**
   * Solves any matrix that the model covers, at one reading each: {@code on(chip).solve("4 1; 1
   * 3")}.
   */
  public Solver on(Chip chip) {
    twin.confirm(chip);
    return Solver.of(model, chip.name(), placed -> predict(chip, placed));
  }

  /** Scores the model on the chip, at one reading for each matrix. */
  public Evaluation evaluate(Chip chip, Samples samples) {
    return evaluate(chip::read, samples);
  }

  /** As {@link #evaluate(Chip, Samples)}, with any source of watts, such as a twin. */
  Evaluation evaluate(UnaryOperator<double[]> reader, Samples samples) {
    samples.requireWithin(model.domain());
    return new Evaluation(samples, predict(reader, samples), model.domain().tolerance());
  }

  private double[] predict(UnaryOperator<double[]> reader, List<SymmetricMatrix> placed) {
    double[] predicted = new double[placed.size() * model.order()];
    int at = 0;
    for (double[] volts : volts(placed)) {
      Parallel.checkStopped();
      System.arraycopy(eigenvalues(reader.apply(volts)), 0, predicted, at, model.order());
      at += model.order();
    }
    return predicted;
  }

  @Override
  public String toString() {
    return model.network() + ", set up for " + twin.chipName();
  }
}
