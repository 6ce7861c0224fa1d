package eigenlight.cli;

import eigenlight.chip.TunedModel;
import eigenlight.chip.Tuning;
import eigenlight.data.Dataset;
import eigenlight.data.Datasets;
import eigenlight.io.InputException;
import eigenlight.optics.ChipDesign;
import eigenlight.train.Model;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that choose a model to put on a chip, and the matrices that it is tuned on. */
public final class ModelOptions {
  @Option(
      names = "--model",
      paramLabel = "FILE",
      description = "(default: the shipped one for the paper's chip, and else a signed one)")
  public @Nullable Path file;

  @Option(names = "--order", paramLabel = "N", description = "Of the matrices, with no --model.")
  private int order = 4;

  @Option(names = "--signed", description = "Train a model for every symmetric matrix first.")
  private boolean signed;

  @Option(names = "--matrices", paramLabel = "FILE", description = "Your own model's examples.")
  public @Nullable Path matrices;

  /** The model in the file, or else one for this design, which may have to be trained. */
  public Model model(ChipDesign design, long seed) {
    if (file != null) {
      InputException.require(!signed, "--signed trains a model, so --model cannot go with it");
      return TunedModel.isSavedIn(file) ? TunedModel.load(file).model() : Model.load(file);
    }
    Optional<Model> shipped = signed ? Optional.empty() : Tuning.shippedModel(design, order);
    if (shipped.isPresent()) {
      return shipped.get();
    }
    try (ProgressBar bar = new ProgressBar("Training")) {
      return Tuning.signedModel(design, order, seed, bar);
    }
  }

  public Dataset data(Model model) {
    return matrices == null ? Tuning.dataFor(model) : Datasets.read(matrices);
  }
}
