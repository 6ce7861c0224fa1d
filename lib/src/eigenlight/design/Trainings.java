package eigenlight.design;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import eigenlight.data.Dataset;
import eigenlight.optics.ChipDesign;
import eigenlight.optics.Light;
import eigenlight.optics.Network;
import eigenlight.optics.Parameters;
import eigenlight.report.LinkBudget;
import eigenlight.train.Model;
import eigenlight.train.Progress;
import eigenlight.train.Recipe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The search's trainings. Given a folder, each is saved as it ends, under a name that follows from
 * all that decides it, so that a stopped search resumes.
 */
final class Trainings {
  // A full training has this many times the steps of a short one.
  private static final int FULL_OVER_SHORT = 5;

  private final Dataset data;
  private final String dataName;
  private final UnaryOperator<Recipe> adjust;
  // By the number of passes.
  private final IntUnaryOperator fullSteps;
  private final @Nullable Path folder;
  private final AtomicInteger resumed = new AtomicInteger();

  Trainings(
      Dataset data,
      UnaryOperator<Recipe> adjust,
      IntUnaryOperator fullSteps,
      @Nullable Path folder) {
    this.data = data;
    this.adjust = adjust;
    this.fullSteps = fullSteps;
    this.folder = folder;
    dataName = data + " " + data.training().hashCode();
  }

  /** How many were found in the folder. */
  int resumed() {
    return resumed.get();
  }

  Candidate train(String family, Network network, boolean full) {
    Recipe used = full ? recipe(network, true) : recipe(network, false).restarts(1);
    return saved(family, full, network, used.toString(), () -> used.train(network, data));
  }

  /**
   * A design's own model, trained further on another chip, with its readout scaled to that chip's
   * light. Random starts differ by a fifth, which would hide what the change of chip does.
   */
  Candidate moved(Candidate design, ChipDesign chip, boolean full) {
    Model model = design.model();
    Network network = model.network().with(chip);
    Model same = model.with(Parameters.of(network, model.parameters().flat()));
    Model start = same.with(same.regressor().forLight(detected(same) / detected(model)));
    Recipe gentle = recipe(network, full).restarts(1).rate(0.003);
    String method = gentle + " from " + model.parameters().hashCode();
    return saved(design.family(), true, network, method, () -> gentle.run(start, data).model());
  }

  // On one thread, since the search gives each of its threads a training of its own.
  private Recipe recipe(Network network, boolean full) {
    int steps = fullSteps.applyAsInt(network.passes());
    return adjust
        .apply(Recipe.best(network.passes()))
        .steps(full ? steps : (steps + FULL_OVER_SHORT - 1) / FULL_OVER_SHORT)
        .threads(1)
        .progress(Progress.NONE);
  }

  private double detected(Model model) {
    Light light = model.light(data.validation().first(200));
    return light.power(light.outputDepth());
  }

  private Candidate saved(
      String family, boolean full, Network network, String method, Supplier<Model> training) {
    String all = network.chip().toJson() + " " + network.passes() + " " + method + dataName;
    String key = Hashing.sha256().hashString(all, UTF_8).toString().substring(0, 12);
    Path file =
        folder == null
            ? null
            : folder.resolve(network.chip().heaters() + "-heaters-" + key + ".json");
    Model model;
    if (file != null && Files.exists(file)) {
      model = Model.load(file, network.chip().nonlinearity());
      resumed.incrementAndGet();
    } else {
      model = training.get();
      if (file != null) {
        model.save(file);
      }
    }
    return new Candidate(family, full, model, LinkBudget.of(model, data.validation()));
  }
}
