import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hashing;
import eigenlight.chip.Chip;
import eigenlight.chip.ChipRun;
import eigenlight.chip.TunedModel;
import eigenlight.chip.TunedRegressor;
import eigenlight.chip.Twin;
import eigenlight.cli.ChipOptions;
import eigenlight.cli.ModelOptions;
import eigenlight.cli.ProgressBar;
import eigenlight.cli.RunOptions;
import eigenlight.data.Question;
import eigenlight.data.SymmetricMatrix;
import eigenlight.io.InputException;
import eigenlight.io.Text;
import eigenlight.optics.ChipDesign;
import eigenlight.train.Model;
import eigenlight.train.Recipe;
import eigenlight.train.Solver;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Solves on the chip that a twin describes, or on the twin alone. The chip is opened when needed.
 */
final class ChipBackend implements Backend {
  private final boolean vectors;
  private final ChipOptions chips;
  private final RunOptions options;
  private final @Nullable Path twinFile;
  private final @Nullable String logTitle;
  private final Twin twin;
  private final @Nullable TunedModel given;
  private final Map<Question, TunedModel> trained = new HashMap<>();
  private @Nullable Chip chip;
  private @Nullable ChipRun run;

  /**
   * Loads the files.
   *
   * @param twinFile null if the model is a tuned one, which holds its twin
   * @param logTitle names the run in a lab's log. If it is null, no chip is read.
   */
  ChipBackend(
      @Nullable Path model,
      @Nullable Path twinFile,
      boolean vectors,
      ChipOptions chips,
      RunOptions options,
      @Nullable String logTitle) {
    this.vectors = vectors;
    this.chips = chips;
    this.options = options;
    this.twinFile = twinFile;
    this.logTitle = logTitle;
    if (twinFile == null) {
      given = TunedModel.load(requireNonNull(model));
      twin = given.twin();
      double limit = ModelOptions.limited(twin, chips).maxSetting();
      InputException.require(
          limit == twin.maxSetting(),
          Text.format(
              "%s was tuned for up to %s %s, and the chip's limit is %s: run tune with this --chip",
              model, twin.maxSetting(), twin.control().unit(), limit));
      return;
    }
    twin = ModelOptions.limited(Twin.load(twinFile), chips);
    given = model == null ? null : TunedModel.of(Model.load(model), twin);
    if (given != null) {
      System.out.println(model + " is not tuned to this chip. It is run as a " + given);
    }
  }

  @Override
  public Solver.Job plan(SymmetricMatrix matrix) {
    Question asked = Question.about(matrix, vectors);
    TunedModel tuned = modelFor(asked);
    Question known = tuned.model().question();
    if (asked.order() != known.order()
        || (asked.hermitian() && !known.hermitian())
        || (vectors && !known.vectors())) {
      throw new InputException(
          Text.format(
              "the model is of the kind %s, and this needs %s; make one with: %s",
              known, asked, ModelOptions.command(asked, twin.design())));
    }
    String name = readsAChip() ? twin.chipName() : "the twin of " + twin.chipName();
    return tuned.expected(name).plan(matrix);
  }

  @Override
  public void solve(List<Solver.Job> jobs, AnswerTables answers) {
    for (Solver.Job job : jobs) {
      TunedRegressor tuned = modelFor(job.model().question()).regressor();
      TunedRegressor.Answer answer =
          readsAChip() ? run().answer(tuned, job.row()) : tuned.expected(job.row());
      answers.add(job.answer(answer.outputs()));
      if (answers.wantsSettings()) {
        answers.addSettings(job, answer.phases(), twin);
      }
    }
  }

  @Override
  public boolean readsAChip() {
    return logTitle != null;
  }

  @Override
  public void report() {
    System.out.println(
        run != null ? run : "No chip was chosen, so the answers are those that the twin expects.");
  }

  @Override
  public void close() {
    if (chip != null) {
      chip.close();
    }
  }

  private ChipRun run() {
    if (run == null) {
      ChipDesign design = twin.survey().design();
      chip =
          chips.onBench()
              ? chips.open(design, options.folder().path(), requireNonNull(logTitle))
              : chips.open(design);
      run = ChipRun.start(chip, twin, System.out::println);
    }
    return run;
  }

  private TunedModel modelFor(Question question) {
    return given != null ? given : trained.computeIfAbsent(question, this::train);
  }

  /** A model for this chip, which is kept for the next run with the same twin and seed. */
  private TunedModel train(Question question) {
    String kind = (question.hermitian() ? "hermitian" : "signed") + (vectors ? "-vectors" : "");
    int order = question.order();
    String name = Text.format("%s-%dx%d-%s-%d.json", kind, order, order, digest(), options.seed);
    Path cached = options.folder().path().resolve(name);
    if (Files.exists(cached)) {
      return TunedModel.of(TunedModel.load(cached).model(), twin);
    }
    int passes = vectors ? ModelOptions.amplePasses(question, twin.design()) : 1;
    Recipe recipe = options.applyTo(ModelOptions.recipe(passes, false));
    Model ideal = ModelOptions.general(twin.design(), question, passes, recipe);
    TunedModel tuned;
    try (ProgressBar bar = new ProgressBar("Retraining through the twin")) {
      tuned = TunedModel.of(ideal, twin).retrained(options.seed, bar);
    }
    tuned.save(cached);
    System.out.println("Trained a " + tuned + ". It is kept in " + cached);
    return tuned;
  }

  /** Tells twins apart, and one twin under different limits. */
  private String digest() {
    try {
      byte[] bytes = Files.readAllBytes(requireNonNull(twinFile));
      return Hashing.sha256()
          .newHasher()
          .putBytes(bytes)
          .putDouble(twin.maxSetting())
          .hash()
          .toString()
          .substring(0, 12);
    } catch (IOException e) {
      throw InputException.of("cannot read " + twinFile, e);
    }
  }
}
