//SOURCES ../lib/Fast.java

import com.google.common.collect.Collections2;
import eigenlight.cli.Cli;
import eigenlight.cli.ExperimentOptions;
import eigenlight.cli.ProgressBar;
import eigenlight.data.Baseline;
import eigenlight.data.Dataset;
import eigenlight.data.Datasets;
import eigenlight.data.Evaluation;
import eigenlight.data.Form;
import eigenlight.data.Samples;
import eigenlight.data.SymmetricMatrix;
import eigenlight.optics.ChipDesign;
import eigenlight.optics.Feed;
import eigenlight.optics.Network;
import eigenlight.optics.Networks;
import eigenlight.optics.Part;
import eigenlight.report.Bars;
import eigenlight.report.Figure;
import eigenlight.report.Output;
import eigenlight.report.Rows;
import eigenlight.report.Summary;
import eigenlight.train.ElectronicNetwork;
import eigenlight.train.Model;
import eigenlight.train.Parallel;
import eigenlight.train.Progress;
import eigenlight.train.Recipe;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "controls", description = "What does each part of a model contribute?")
final class controls implements Runnable {
  private record Task(String name, String title, Network network, Dataset data) {}

  private record Outcome(Evaluation tested, int multiplications) {}

  @Mixin ExperimentOptions options;

  private final Summary summary = new Summary();
  private final Rows table = new Rows("task", "case", "multiplications", "accuracy", "rmse");

  public static void main(String[] args) {
    Cli.run(new controls(), args);
  }

  @Override
  public void run() {
    Output output = new Output(options.folder());
    Recipe best = options.quick ? Recipe.best().steps(500).restarts(1) : Recipe.best();
    Recipe recipe = options.applyTo(best).threads(1).progress(Progress.NONE);
    List<Task> tasks =
        List.of(
            new Task("chip", "The paper's chip, 3×3", Networks.paperChip(3), Datasets.extended(3)),
            new Task("chip", "The paper's chip, 4×4", Networks.paperChip(4), Datasets.extended(4)),
            new Task(
                "signed",
                "12-mode mesh, signed 4×4",
                Network.of(4, ChipDesign.clements(12)),
                Datasets.signed(4, options.quick ? 5000 : 100_000)));
    List<Bars> panels = new ArrayList<>();
    try (ProgressBar bar = new ProgressBar("Training")) {
      for (Task task : tasks) {
        panels.add(compare(task, recipe, bar.part(0.3)));
      }
      for (int order = 3; order <= 4; order++) {
        keepPermutationsApart(order, recipe);
        bar.advance(0.05);
      }
    }
    output.save(summary);
    output.save("controls", table.table("Controls"));
    output.save("controls", Figure.of(3, panels));
    System.out.println(table.table("Test scores, with one part changed at a time").printAll());
    System.out.println(output);
  }

  private Bars compare(Task task, Recipe recipe, Progress progress) {
    Dataset data = task.data();
    Network network = task.network();
    Model model = recipe.train(network, data);
    Map<String, Supplier<Outcome>> cases = new LinkedHashMap<>();
    cases.put("the model", () -> outcome(model, data));
    if (network.chip().nonlinearElements() > 0) {
      cases.put("no absorber", () -> train(recipe, network.with(network.mesh().linear()), data));
    }
    cases.put("no exact steps", () -> train(recipe.form(Form.AS_GIVEN), network, data));
    Recipe frozen = recipe.rateFactor(Part.PHASES, 0);
    cases.put("random phase offsets", () -> train(frozen, network, data));
    cases.put(
        "random phases and feed", () -> train(frozen.rateFactor(Part.WEIGHTS, 0), network, data));
    Network modulated = network.with(network.chip().modulated()).with(Feed.MODULATORS);
    cases.put("inputs fed alone", () -> train(recipe, modulated, data));
    cases.put("electronic network", () -> electronic(model, recipe, data));
    int weights = network.features() * data.order();
    cases.put(
        "linear fit",
        () -> new Outcome(Baseline.LINEAR.evaluate(data, data.test(), model.form()), weights));
    cases.put(
        "constant",
        () -> new Outcome(Baseline.CONSTANT.evaluate(data, data.test(), model.form()), 0));

    List<String> names = List.copyOf(cases.keySet());
    List<Supplier<Outcome>> jobs = List.copyOf(cases.values());
    List<Outcome> outcomes =
        Parallel.map(
            jobs.size(),
            options.threads(),
            i -> {
              Outcome outcome = jobs.get(i).get();
              progress.advance(1.0 / jobs.size());
              return outcome;
            });
    Bars bars = new Bars(task.title(), "", "test RMSE");
    for (int i = 0; i < names.size(); i++) {
      report(task.name(), names.get(i), outcomes.get(i));
      bars.add(names.get(i), "", outcomes.get(i).tested().rmse());
    }
    return bars;
  }

  /**
   * Few whole-number matrices exist, so a test matrix is often a training one with its basis
   * reordered. This counts those, and trains again on a split that has none.
   */
  private void keepPermutationsApart(int order, Recipe best) {
    Dataset data = Datasets.paper(order);
    Set<SymmetricMatrix> trained =
        data.training().stream().map(controls::representative).collect(Collectors.toSet());
    long related =
        data.test().stream().map(controls::representative).filter(trained::contains).count();
    summary.add(order, "paper-split", "test-matrices-that-permute-training-ones", (double) related);

    Map<SymmetricMatrix, List<SymmetricMatrix>> groups =
        Stream.of(data.test(), data.validation(), data.training())
            .flatMap(List::stream)
            .collect(
                Collectors.groupingBy(
                    controls::representative, LinkedHashMap::new, Collectors.toList()));
    List<List<SymmetricMatrix>> shuffled = new ArrayList<>(groups.values());
    Collections.shuffle(shuffled, new Random(order));
    List<SymmetricMatrix> test = new ArrayList<>();
    List<SymmetricMatrix> validation = new ArrayList<>();
    List<SymmetricMatrix> training = new ArrayList<>();
    for (List<SymmetricMatrix> group : shuffled) {
      boolean validates = validation.size() < data.validation().size();
      (test.size() < data.test().size() ? test : validates ? validation : training).addAll(group);
    }
    Dataset apart =
        new Dataset(data.domain(), Samples.of(training), Samples.of(validation), Samples.of(test));
    Recipe paper = options.applyTo(Recipe.paper()).progress(Progress.NONE);
    Network chip = Networks.paperChip(order);
    for (String name : List.of("paper-split", "no-permutations")) {
      Dataset split = name.equals("paper-split") ? data : apart;
      report(name, "paper recipe", train(options.quick ? paper.epochs(500) : paper, chip, split));
      report(name, "best recipe", train(best.threads(options.threads()), chip, split));
    }
  }

  // The same matrix for every order of the basis: the one whose elements sort last.
  private static SymmetricMatrix representative(SymmetricMatrix matrix) {
    int order = matrix.order();
    return Collections2.permutations(IntStream.range(0, order).boxed().toList()).stream()
        .map(p -> SymmetricMatrix.of(order, (i, j) -> matrix.get(p.get(i), p.get(j))))
        .max((a, b) -> Arrays.compare(a.upper(), b.upper()))
        .orElseThrow();
  }

  // It has one start, and gets a choice of units and rates on validation data in return.
  private static Outcome electronic(Model model, Recipe recipe, Dataset data) {
    ElectronicNetwork best = new ElectronicNetwork(model, data, recipe);
    return new Outcome(best.evaluate(data.test()), best.multiplications());
  }

  private static Outcome train(Recipe recipe, Network network, Dataset data) {
    return outcome(recipe.train(network, data), data);
  }

  private static Outcome outcome(Model model, Dataset data) {
    return new Outcome(model.evaluate(data.test()), model.network().multiplications());
  }

  private void report(String task, String name, Outcome outcome) {
    Evaluation tested = outcome.tested();
    int order = tested.samples().order();
    summary.add(task + ": " + name, tested);
    table.add(
        task + " " + order + "x" + order,
        name,
        outcome.multiplications(),
        tested.accuracy(),
        tested.rmse());
  }
}
