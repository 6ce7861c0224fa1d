//SOURCES ../lib/Fast.java

import static eigenlight.io.InputException.require;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.partitioningBy;

import com.google.common.hash.Hashing;
import eigenlight.cli.Cli;
import eigenlight.cli.ExperimentOptions;
import eigenlight.cli.MatrixOptions;
import eigenlight.cli.ProgressBar;
import eigenlight.data.Baseline;
import eigenlight.data.Dataset;
import eigenlight.data.Datasets;
import eigenlight.data.SymmetricMatrix;
import eigenlight.data.files.MatrixReader;
import eigenlight.io.InputException;
import eigenlight.io.Text;
import eigenlight.optics.Budget;
import eigenlight.optics.ChipDesign;
import eigenlight.optics.Layer;
import eigenlight.optics.Light;
import eigenlight.optics.Mesh;
import eigenlight.optics.Network;
import eigenlight.optics.Parameters;
import eigenlight.optics.Part;
import eigenlight.report.Figure;
import eigenlight.report.LinkBudget;
import eigenlight.report.Netlist;
import eigenlight.report.Output;
import eigenlight.report.Plot;
import eigenlight.report.Plot.Mark;
import eigenlight.report.Rows;
import eigenlight.report.Style;
import eigenlight.report.Summary;
import eigenlight.train.Model;
import eigenlight.train.Parallel;
import eigenlight.train.Progress;
import eigenlight.train.Recipe;
import java.awt.Color;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tech.tablesaw.api.Table;

/**
 * Each kind of mesh grows until it is well within the target, with a short training at each size.
 * The best of each size then get a full training, from there downwards until one misses the target.
 * Only validation data choose.
 */
@Command(name = "design", description = "Finds the smallest mesh that meets a target error.")
final class design implements Runnable {
  private static final int MOST_HEATERS = 5000;
  // A full training has this many times the steps of a short one.
  private static final int FULL_OVER_SHORT = 5;
  // A kind of mesh grows until its error is this share of the target.
  private static final double WELL_WITHIN = 0.75;
  // A part of the budget counts as a limit if its removal leaves at most this share of the error.
  private static final double RELIEF = 0.85;
  private static final String WHOLE_BUDGET = "loss, detector noise or DAC steps";

  enum Family {
    MERGING("merging"),
    COUPLERS("couplers"),
    CLEMENTS("Clements, one lit"),
    CLEMENTS_ALL_LIT("Clements, all lit");

    final String label;

    Family(String label) {
      this.label = label;
    }

    /** The foundry's figures on a mesh of this many inputs. A nonlinear layer goes half-way. */
    ChipDesign chip(ChipDesign foundry, int size, boolean nonlinear) {
      Mesh mesh =
          switch (this) {
            case MERGING -> Mesh.of(size).narrow(size / 2);
            case COUPLERS -> Mesh.of(size).couplers(size);
            case CLEMENTS, CLEMENTS_ALL_LIT -> Mesh.clements(size);
          };
      List<Layer> layers = new ArrayList<>(mesh.layers());
      if (nonlinear) {
        layers.add(layers.size() / 2, Layer.NONLINEAR);
      }
      ChipDesign modulated = foundry.modulated().with(new Mesh(size, layers));
      return switch (this) {
        case MERGING -> modulated;
        case CLEMENTS -> modulated.lit(size / 2);
        case COUPLERS, CLEMENTS_ALL_LIT -> modulated.lit(0, IntStream.range(1, size).toArray());
      };
    }
  }

  /** A trained design, with its budget on the validation set. */
  record Trained(String family, boolean full, Model model, LinkBudget budget) {
    ChipDesign chip() {
      return model.network().chip();
    }

    int heaters() {
      return chip().heaters();
    }

    boolean isNonlinear() {
      return chip().nonlinearElements() > 0;
    }

    double error() {
      return budget.error();
    }

    double microjoules() {
      return 1e6 * budget.joules();
    }
  }

  @Option(
      names = "--chip",
      paramLabel = "FILE",
      description = {
        "The foundry's figures, as in data/chips/foundry.json. Its own mesh is tried too.",
        "(default: the paper's chip, with no loss and no noise)"
      })
  @Nullable Path chipFile;

  @Option(
      names = "--target",
      paramLabel = "ERROR",
      description = "The RMSE over each matrix's largest element, as 0.02 or 2%%.")
  String targetText = "0.02";

  @Option(
      names = "--order",
      description = "2, 3, 4 or 8; any from 2 to 8 with --signed (default 3, or that of --data).")
  @Nullable Integer order;

  @Option(names = "--signed", description = "Every symmetric matrix, and not only the paper's.")
  boolean signed;

  @Option(names = "--data", paramLabel = "FILE", description = "Your own family of matrices.")
  @Nullable String source;

  @Option(
      names = "--max-heaters",
      paramLabel = "N",
      description = "The largest mesh to try (default 600, or 150 with --quick).")
  @Nullable Integer maxHeaters;

  @Option(
      names = "--steps",
      description = "Batches in a full training (default 100000, or 25000 with --quick).")
  @Nullable Integer steps;

  @Option(names = "--phase-noise", paramLabel = "RAD", description = "Noise to train under.")
  double phaseNoise = 0.015;

  @Mixin MatrixOptions matrices;
  @Mixin ExperimentOptions options;

  public static void main(String[] args) {
    Cli.run(new design(), args);
  }

  @Override
  public void run() {
    Output output =
        new Output(options.folder(), MatrixOptions.file(source), chipFile)
            .expecting("designs", "detectors", "design");
    List<Path> results =
        List.of(output.file("chip.json"), output.file("model.json"), output.file("netlist.json"));
    ChipDesign foundry = chipFile == null ? ChipDesign.paper() : ChipDesign.load(chipFile);
    require(
        foundry.maxRadians() >= 2 * Math.PI,
        Text.format(
            "a heater must reach 2 pi, which takes %.2f V, and 'maxVolts' is %s",
            Math.sqrt(2) * foundry.piVolts(), Text.brief(foundry.maxVolts())));
    double target = target();
    Search search = new Search(foundry, target, output.folder().resolve("trained"));
    List<Trained> designs = search.run();
    Optional<Trained> smallest = search.smallestMeeting(designs);
    Trained chosen = smallest.orElse(Collections.min(designs, by(Trained::error)));

    output.save("designs", table(designs));
    output.save(
        "design",
        Figure.of(
            2,
            plot("Size", "heaters", Trained::heaters, designs, target),
            plot("Energy", "energy of a solve (µJ)", Trained::microjoules, designs, target)));
    List<Trained> best = front(designs, Trained::heaters);
    System.out.println(
        table(
                designs.stream()
                    .filter(each -> best.contains(each) || each.equals(chosen))
                    .sorted(by(Trained::heaters))
                    .toList())
            .selectColumns(
                "mesh", "family", "heaters", "training", "validation error", "loss dB", "energy uJ")
            .setName("The best trade-offs among " + designs.size() + " trainings")
            .printAll());
    LinkBudget tested = LinkBudget.of(chosen.model(), search.data.test());
    Summary summary = summary(search, chosen, tested, smallest.isPresent() ? "chosen" : "best");
    output.save("detectors", tested.detectors());
    if (smallest.isEmpty()) {
      String limit = search.limit(chosen, summary);
      output.save(summary);
      System.out.println(tested + "\n" + output);
      if (Files.exists(results.get(0))) {
        System.out.println("The chip.json and model.json there are from an earlier search.");
      }
      throw new InputException(
          Text.format(
              "no design is safely within %s. The best is %s, with %s. %s",
              percent(target), chosen.chip(), percent(chosen.error()), limit));
    }
    output.save(summary);
    chosen.chip().save(results.get(0));
    chosen.model().save(results.get(1));
    Netlist.of(chosen.chip()).save(results.get(2));
    System.out.println(summary + "\n" + tested);
    System.out.println(
        Text.format(
            "The smallest design found within %s is %s: %s on validation and %s on test matrices.",
            percent(target), chosen.chip(), percent(chosen.error()), percent(tested.error())));
    if (tested.error() > target) {
      System.out.println("It misses the target on the test matrices: ask for a lower --target.");
    }
    System.out.println(output + ", with its chip.json, model.json and netlist.json");
  }

  /**
   * The trainings. Each is saved as it ends, under a name that follows from all that decides it.
   */
  private final class Search {
    final ChipDesign foundry;
    final double target;
    final Path folder;
    final int mostHeaters = maxHeaters != null ? maxHeaters : options.quick ? 150 : 600;
    final int fullSteps = steps != null ? steps : options.quick ? 25_000 : 100_000;
    final int shortSteps = Math.max(1, fullSteps / FULL_OVER_SHORT);
    // The search gives each thread a training of its own.
    final Recipe recipe =
        options.applyTo(Recipe.best()).phaseNoise(phaseNoise).steps(fullSteps).threads(1);
    final Dataset data = data();
    final String dataName = data + " " + data.training().hashCode();
    final AtomicInteger resumed = new AtomicInteger();

    Search(ChipDesign foundry, double target, Path folder) {
      this.foundry = foundry;
      this.target = target;
      this.folder = folder;
      require(mostHeaters <= MOST_HEATERS, "--max-heaters is at most " + MOST_HEATERS);
    }

    List<Trained> run() {
      Map<List<ChipDesign>, String> ladders = ladders();
      require(
          !ladders.isEmpty(),
          Text.format("no mesh of at most %d heaters has %d ports", mostHeaters, data.order()));
      System.out.println(data + ", with " + data.domain());
      if (!foundry.budget().has(Budget.Key.LASER_MILLIWATTS)) {
        System.out.println("With no 'laserMilliwatts' in --chip, loss costs no accuracy.");
      }
      List<Trained> designs = new ArrayList<>();
      try (ProgressBar bar = new ProgressBar("Training")) {
        List<Map.Entry<List<ChipDesign>, String>> jobs = List.copyOf(ladders.entrySet());
        Progress each = bar.part(0.7 / jobs.size());
        Parallel.map(
                jobs.size(),
                options.threads(),
                i -> climb(jobs.get(i).getValue(), jobs.get(i).getKey(), each))
            .forEach(designs::addAll);
        List<List<Trained>> kinds =
            List.copyOf(designs.stream().collect(partitioningBy(Trained::isNonlinear)).values());
        Parallel.map(2, options.threads(), i -> descend(kinds.get(i), bar.part(0.15)))
            .forEach(designs::addAll);
        // A nonlinear layer is only chosen if the same mesh cannot do without it.
        smallestMeeting(designs)
            .filter(Trained::isNonlinear)
            .map(best -> moved(best, best.chip().with(best.chip().mesh().linear()), fullSteps))
            .ifPresent(designs::add);
      }
      if (resumed.get() > 0) {
        System.out.println("Resumed: " + resumed + " trainings were already in " + folder);
      }
      return designs;
    }

    /** With two standard errors to spare, or the luckiest of many would miss on new matrices. */
    boolean meets(Trained design) {
      return design.error() * (1 + 2 / Math.sqrt(data.validation().size())) <= target;
    }

    /** At equal size, a chip with no nonlinear layer is simpler to make and passes more light. */
    Optional<Trained> smallestMeeting(List<Trained> designs) {
      return designs.stream()
          .filter(this::meets)
          .min(
              by(Trained::heaters)
                  .thenComparing(Trained::isNonlinear)
                  .thenComparing(Trained::error));
    }

    /**
     * Trains the design further with each part of its budget made ideal, and says which matters.
     */
    String limit(Trained best, Summary summary) {
      Budget budget = foundry.budget();
      Map<String, Budget> reliefs = new LinkedHashMap<>();
      reliefs.put(WHOLE_BUDGET, Budget.IDEAL);
      reliefs.put(
          "detector noise",
          budget.without(Budget.Key.LASER_MILLIWATTS, Budget.Key.SATURATION_MILLIWATTS));
      reliefs.put("DAC steps", budget.without(Budget.Key.DAC_BITS));
      reliefs.put(
          "loss",
          budget.without(
              Budget.Key.FACET_LOSS_DB,
              Budget.Key.COUPLER_LOSS_DB,
              Budget.Key.JUNCTION_LOSS_DB,
              Budget.Key.MULTIPORT_LOSS_DB,
              Budget.Key.SHIFTER_LOSS_DB));
      reliefs.values().removeIf(budget::equals);
      double asItIs = moved(best, best.chip(), shortSteps).error();
      Map<String, Double> errors = new LinkedHashMap<>();
      StringBuilder trials = new StringBuilder("Trained further, it gives " + percent(asItIs));
      reliefs.forEach(
          (name, relief) -> {
            double error = moved(best, best.chip().with(relief), shortSteps).error();
            errors.put(name, error);
            summary.add(data.order(), "best, no " + name, "validation-error", error);
            trials.append(Text.format("; %s with no %s", percent(error), name));
          });
      if (errors.getOrDefault(WHOLE_BUDGET, asItIs) > RELIEF * asItIs) {
        return "The limit is the mesh's size and training, and not the budget: raise --max-heaters"
            + " or --steps, or lower --phase-noise. "
            + trials;
      }
      double noise = errors.getOrDefault("detector noise", asItIs);
      double steps = errors.getOrDefault("DAC steps", asItIs);
      if (Math.min(noise, steps) > RELIEF * asItIs
          && errors.getOrDefault("loss", asItIs) < Math.min(noise, steps)) {
        return "The limit is loss that differs from path to path. " + trials;
      }
      return steps < noise
          ? "The limit is the DACs' steps: raise 'dacBits'. " + trials
          : Text.format(
              "The limit is detector noise, after %.1f dB of loss: raise 'laserMilliwatts', or"
                  + " lower the loss or 'bandwidthHertz'. %s",
              best.budget().lossDb(), trials);
    }

    // Each family's chips from small to large, and the foundry file's own if none has it.
    private Map<List<ChipDesign>, String> ladders() {
      Map<List<ChipDesign>, String> ladders = new LinkedHashMap<>();
      for (boolean nonlinear : List.of(false, true)) {
        for (Family family : Family.values()) {
          List<ChipDesign> chips = new ArrayList<>();
          for (int size = 3; ; size += size < 10 ? 1 : size < 20 ? 2 : 4) {
            ChipDesign chip = family.chip(foundry, size, nonlinear);
            if (chip.heaters() > mostHeaters) {
              break;
            } else if (fits(chip)) {
              chips.add(chip);
            }
          }
          ladders.put(chips, family.label);
        }
      }
      if (fits(foundry) && ladders.keySet().stream().noneMatch(all -> all.contains(foundry))) {
        ladders.put(List.of(foundry), "as given");
      }
      ladders.remove(List.<ChipDesign>of());
      return ladders;
    }

    private boolean fits(ChipDesign chip) {
      return chip.ports() >= data.order() && chip.heaters() > 0 && chip.heaters() <= mostHeaters;
    }

    private List<Trained> climb(String family, List<ChipDesign> chips, Progress progress) {
      List<Trained> designs = new ArrayList<>();
      double work = chips.stream().mapToInt(ChipDesign::heaters).sum();
      for (ChipDesign chip : chips) {
        if (designs.stream().noneMatch(each -> each.error() <= WELL_WITHIN * target)) {
          designs.add(train(family, chip, false));
        }
        progress.advance(chip.heaters() / work);
      }
      return designs;
    }

    // From the smallest design that met the target, or else the best, down to one that fails it.
    private List<Trained> descend(List<Trained> designs, Progress progress) {
      List<Trained> front = front(designs, Trained::heaters);
      List<Trained> finished = new ArrayList<>();
      int first = smallestMeeting(front).map(front::indexOf).orElse(front.size() - 1);
      for (int i = first; i >= 0 && finished.stream().allMatch(this::meets); i--) {
        finished.add(train(front.get(i).family(), front.get(i).chip(), true));
      }
      progress.advance(1);
      return finished;
    }

    // Random starts differ by a fifth, which would hide what a change to the chip does. So the
    // design's own model goes on training, with its readout scaled to the other chip's light.
    private Trained moved(Trained design, ChipDesign chip, int batches) {
      Model model = design.model();
      Parameters same = Parameters.of(model.network().with(chip), model.parameters().flat());
      double brighter = detected(model.with(same)) / detected(model);
      double logRatio = same.get(Part.LOG_OUTPUT_RATIO)[0] - Math.log(brighter);
      Model start = model.with(same.with(Part.LOG_OUTPUT_RATIO, logRatio));
      Recipe gentle = recipe.restarts(1).rate(0.003).steps(batches);
      String method = gentle + " from " + model.parameters().hashCode();
      return kept(design.family(), true, chip, method, () -> gentle.run(start, data).model());
    }

    private double detected(Model model) {
      Light light = model.light(data.validation().first(200));
      return light.power(light.outputDepth());
    }

    private Trained train(String family, ChipDesign chip, boolean full) {
      Recipe used = full ? recipe : recipe.steps(shortSteps).restarts(1);
      Network network = Network.of(data.order(), chip);
      return kept(family, full, chip, used.toString(), () -> used.train(network, data));
    }

    private Trained kept(
        String family, boolean full, ChipDesign chip, String method, Supplier<Model> training) {
      String key =
          Hashing.sha256().hashString(chip.toJson() + " " + method + dataName, UTF_8).toString();
      Path file = folder.resolve(chip.heaters() + "-heaters-" + key.substring(0, 12) + ".json");
      Model model;
      if (Files.exists(file)) {
        model = Model.load(file);
        resumed.incrementAndGet();
      } else {
        model = training.get();
        model.save(file);
      }
      return new Trained(family, full, model, LinkBudget.of(model, data.validation()));
    }
  }

  private double target() {
    String text = targetText.strip();
    double value =
        text.matches("\\d*\\.?\\d+([eE]-?\\d+)? ?%?")
            ? Double.parseDouble(text.replace("%", "")) / (text.endsWith("%") ? 100 : 1)
            : Double.NaN;
    require(
        value > 0 && value < 1,
        "--target is a fraction below 1 or a percentage, such as 0.02 or 2%, and not " + text);
    return value;
  }

  private Dataset data() {
    if (source == null) {
      int n = order == null ? 3 : order;
      Dataset data = signed ? Datasets.signed(n) : Datasets.extended(n);
      return options.quick ? data.first(20_000) : data;
    }
    require(!signed, "give --signed or --data, not both");
    try (MatrixReader reader = matrices.open(source)) {
      Dataset own = Datasets.of(reader.rest(Datasets.MAX_TRAINING, SymmetricMatrix::of));
      require(
          order == null || order == own.order(),
          source + " holds matrices of order " + own.order() + ", not " + order);
      return own;
    }
  }

  private Summary summary(Search search, Trained chosen, LinkBudget tested, String name) {
    Dataset data = search.data;
    Model model = chosen.model();
    Summary summary = new Summary().add(data.order(), "target", "relative-error", search.target);
    double linear = Baseline.LINEAR.evaluate(data, data.test(), model.form()).relativeError();
    summary.add(data.order(), "linear", "relative-error", linear);
    summary.add(data.order(), name, "heaters", chosen.heaters());
    summary.add(data.order(), name, "validation-error", chosen.error());
    tested.addTo(summary, name);
    // No chip holds its phases exactly, and the budget has no figure for that.
    double squares =
        IntStream.range(0, 20)
            .mapToObj(draw -> model.withPhaseNoise(0.015, options.seed + draw))
            .mapToDouble(noisy -> Math.pow(noisy.evaluate(data.test()).relativeError(), 2))
            .sum();
    return summary.add(data.order(), name, "error-at-0.015-rad", Math.sqrt(squares / 20));
  }

  /** The best trade-offs, from cheap to costly: each has less error than all cheaper designs. */
  private static List<Trained> front(List<Trained> designs, ToDoubleFunction<Trained> cost) {
    List<Trained> front = new ArrayList<>();
    for (Trained each : designs.stream().sorted(by(cost).thenComparing(Trained::error)).toList()) {
      if (front.isEmpty() || each.error() < front.get(front.size() - 1).error()) {
        front.add(each);
      }
    }
    return front;
  }

  private static Table table(List<Trained> designs) {
    List<Trained> forHeaters = front(designs, Trained::heaters);
    List<Trained> forEnergy = front(designs, Trained::microjoules);
    Rows rows =
        new Rows(
            "mesh",
            "family",
            "nonlinear",
            "heaters",
            "training",
            "validation error",
            "loss dB",
            "least signal-to-noise dB",
            "heater mW",
            "energy uJ",
            "best for its heaters",
            "best for its energy");
    for (Trained each : designs) {
      rows.add(
          each.chip().mesh(),
          each.family(),
          each.isNonlinear(),
          each.heaters(),
          each.full() ? "full" : "short",
          each.error(),
          each.budget().lossDb(),
          each.budget().leastSignalToNoiseDb(),
          each.budget().heaterMilliwatts(),
          each.microjoules(),
          forHeaters.contains(each),
          forEnergy.contains(each));
    }
    return rows.table("Designs");
  }

  private static Plot plot(
      String title,
      String label,
      ToDoubleFunction<Trained> cost,
      List<Trained> designs,
      double target) {
    Plot plot = new Plot(title, label, "validation error (%)").logX().logY();
    List<String> families = designs.stream().map(Trained::family).distinct().toList();
    for (String family : families) {
      for (boolean nonlinear : List.of(false, true)) {
        List<Trained> ladder =
            designs.stream()
                .filter(each -> !each.full())
                .filter(each -> each.family().equals(family) && each.isNonlinear() == nonlinear)
                .toList();
        String name = nonlinear ? family + ", nonlinear" : family;
        Mark mark = ladder.size() == 1 ? Mark.POINTS : nonlinear ? Mark.DASHED : Mark.SOLID;
        add(plot, name, mark, Style.colour(families.indexOf(family)), ladder, cost);
      }
    }
    List<Trained> finished = designs.stream().filter(Trained::full).toList();
    add(plot, "full training", Mark.POINTS, Style.colour(5), finished, cost);
    add(plot, "best trade-offs", Mark.POINTS, Color.BLACK, front(designs, cost), cost);
    return plot.level("target", Mark.DASH_DOT, 100 * target)
        .legend(Plot.Corner.OUTSIDE)
        .note("Lines join short trainings.");
  }

  private static void add(
      Plot plot,
      String name,
      Mark mark,
      Color colour,
      List<Trained> designs,
      ToDoubleFunction<Trained> cost) {
    if (!designs.isEmpty()) {
      double[] errors = designs.stream().mapToDouble(each -> 100 * each.error()).toArray();
      plot.add(name, mark, colour, designs.stream().mapToDouble(cost).toArray(), errors);
    }
  }

  private static Comparator<Trained> by(ToDoubleFunction<Trained> figure) {
    return Comparator.comparingDouble(figure);
  }

  private static String percent(double fraction) {
    return Text.rounded(100 * fraction, 3) + "%";
  }
}
