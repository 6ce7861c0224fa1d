package eigenlight.report;

import eigenlight.data.Baseline;
import eigenlight.data.Dataset;
import eigenlight.data.Evaluation;
import eigenlight.data.Form;
import eigenlight.data.Samples;
import eigenlight.io.InputException;
import eigenlight.io.Names;
import eigenlight.report.Plot.Corner;
import eigenlight.report.Plot.Mark;
import eigenlight.train.Model;
import eigenlight.train.Repeats;
import eigenlight.train.Spread;
import eigenlight.train.Training;
import java.util.Arrays;
import java.util.Collection;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.function.UnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The kinds of panel that the paper's figures are made of. */
public final class Plots {
  private static final double[] NOISE = {0, 0.005, 0.01, 0.02, 0.03, 0.04, 0.06, 0.08, 0.1};
  private static final int NOISE_DRAWS = 20;
  private static final int BINS = 25;
  // A prediction is off the chart if it passes the true values by this share of their range.
  private static final double OUTLIER = 0.25;

  private Plots() {}

  /** The test scores of each network's best repeat, chosen on validation data. */
  public static Map<String, Evaluation> evaluate(List<Repeats> networks, Samples samples) {
    Map<String, Evaluation> evaluations = new LinkedHashMap<>();
    networks.forEach(repeats -> evaluations.put(repeats.name(), repeats.model().evaluate(samples)));
    InputException.require(evaluations.size() == networks.size(), "two networks have one name");
    return evaluations;
  }

  /** Training and validation loss against epoch, with the baselines. */
  public static Plot loss(Training training, Dataset data) {
    Plot plot = new Plot("Loss", "epoch", "loss").logX().logY();
    plot.line("training", training.epochs(), training.curve(data.training(), Evaluation::loss));
    plot.line("validation", training.epochs(), training.curve(data.validation(), Evaluation::loss));
    return withBaselines(plot, data, data.validation(), Stream.of(training.model()));
  }

  /** The same networks, each named by its number of phases, as the paper's Figs. 5 and 6 are. */
  public static List<Repeats> byParameters(List<Repeats> networks) {
    return networks.stream()
        .map(r -> new Repeats(r.model().network().mesh().phases() + " parameters", r.trainings()))
        .toList();
  }

  /** Each network's mean loss against round, with the baselines: a panel of Fig. 5 or 6. */
  public static Plot meanLosses(
      String title, List<Repeats> networks, Dataset data, Samples samples) {
    Plot plot = new Plot(title, "round", "loss");
    for (Repeats repeats : networks) {
      plot.line(repeats.name(), repeats.epochs(), mean(repeats.curves(samples, Evaluation::loss)));
    }
    return withBaselines(plot, data, samples, networks.stream().map(Repeats::model));
  }

  /** Adds each network's score against epoch: each repeat dotted, and their mean solid. */
  public static Plot addCurves(
      Plot plot, List<Repeats> networks, Samples samples, ToDoubleFunction<Evaluation> score) {
    for (Repeats repeats : networks) {
      List<double[]> curves = repeats.curves(samples, score);
      for (int i = 0; i < curves.size(); i++) {
        plot.repeat(repeats.name(), i + 1, repeats.epochs(), curves.get(i));
      }
      plot.line(repeats.name(), repeats.epochs(), mean(curves));
    }
    return plot;
  }

  // A model that sorts or centres its matrices first is also read against a linear fit that does.
  private static Plot withBaselines(
      Plot plot, Dataset data, Samples samples, Stream<Model> models) {
    for (Baseline baseline : Baseline.values()) {
      Mark mark = baseline == Baseline.CONSTANT ? Mark.DASHED : Mark.DASH_DOT;
      plot.level(Names.of(baseline) + " fit", mark, baseline.evaluate(data, samples).loss());
    }
    for (Form form : models.map(Model::form).filter(f -> f != Form.AS_GIVEN).distinct().toList()) {
      double loss = Baseline.LINEAR.evaluate(data, samples, form).loss();
      plot.level("linear fit, " + Names.of(form), Mark.SOLID, loss);
    }
    return plot;
  }

  /** True against predicted eigenvalues. */
  public static Plot correlation(Model model, Samples samples) {
    return correlation("True against predicted", Map.of("model", model.evaluate(samples)));
  }

  public static Plot correlation(String title, Map<String, Evaluation> evaluations) {
    return scatter(
        new Plot(title, "true eigenvalue", "predicted eigenvalue"), evaluations, values -> values);
  }

  /** The same with the mean spectrum taken off, which even a constant predicts. */
  public static Plot centredCorrelation(
      String title, Map<String, Evaluation> evaluations, Evaluation constant) {
    double[] mean = constant.predicted();
    Plot plot = new Plot(title, "true − mean eigenvalue", "predicted − mean eigenvalue");
    return scatter(
        plot,
        evaluations,
        values -> IntStream.range(0, mean.length).mapToDouble(i -> values[i] - mean[i]).toArray());
  }

  /**
   * The distribution of average deviation for 2×2 and of maximum deviation above. As in the paper
   * it is cut at 1, unless that would lose half of every case.
   */
  public static Plot deviations(String title, Map<String, Evaluation> evaluations) {
    boolean average = evaluations.values().stream().allMatch(e -> e.samples().order() == 2);
    Plot plot = new Plot(title, (average ? "average" : "maximum") + " deviation", "test matrices");
    Map<String, double[]> deviations = new LinkedHashMap<>();
    evaluations.forEach(
        (name, e) -> deviations.put(name, average ? e.averageDeviations() : e.maxDeviations()));
    double cut = cut(deviations.values());
    deviations.forEach((name, values) -> plot.histogram(name, values, 0, cut, BINS));
    return plot;
  }

  /** The distribution of (predicted − true) / true, cut at ±1. */
  public static Plot relativeDeviations(String title, Map<String, Evaluation> evaluations) {
    Plot plot = new Plot(title, "relative deviation", "test eigenvalues");
    evaluations.forEach(
        (name, scores) -> plot.histogram(name, scores.relativeDeviations(), -1, 1, 2 * BINS + 1));
    int zeros = evaluations.values().stream().mapToInt(Evaluation::zeroEigenvalues).max().orElse(0);
    return zeros == 0 ? plot : plot.note("Left out: " + zeros + " eigenvalues that are zero.");
  }

  /** Accuracy against phase noise, with the standard deviation over 20 draws. */
  public static Plot noise(Model model, Samples samples) {
    return addNoise(noisePlot(), "model", model, samples, 1);
  }

  /** Empty axes for {@link #addNoise}. */
  public static Plot noisePlot() {
    return new Plot("Accuracy under phase noise", "phase noise σ (rad)", "test accuracy")
        .yRange(0, 1.05);
  }

  /** Adds a model's accuracy against phase noise. */
  public static Plot addNoise(Plot plot, String name, Model model, Samples samples, long seed) {
    List<Spread> spreads =
        Arrays.stream(NOISE)
            .mapToObj(radians -> model.accuracyUnderNoise(samples, radians, NOISE_DRAWS, seed))
            .toList();
    double[] means = spreads.stream().mapToDouble(Spread::mean).toArray();
    double[] deviations = spreads.stream().mapToDouble(Spread::deviation).toArray();
    return plot.add(name, Mark.MARKED, NOISE, means, deviations);
  }

  private static Plot scatter(
      Plot plot, Map<String, Evaluation> evaluations, UnaryOperator<double[]> view) {
    DoubleSummaryStatistics range = new DoubleSummaryStatistics();
    DoubleSummaryStatistics both = new DoubleSummaryStatistics();
    evaluations.forEach(
        (name, scores) -> {
          double[] exact = view.apply(scores.exact());
          double[] predicted = view.apply(scores.predicted());
          plot.points(name, exact, predicted);
          Arrays.stream(exact).forEach(range.andThen(both));
          Arrays.stream(predicted).filter(Double::isFinite).forEach(both);
        });
    double[] ends = {range.getMin(), range.getMax()};
    // A few wild predictions would flatten all the rest. The plot counts those that it leaves out.
    double room = OUTLIER * (ends[1] - ends[0]);
    double low = Math.max(both.getMin(), ends[0] - room);
    double high = Math.min(both.getMax(), ends[1] + room);
    if (low < high && (low > both.getMin() || high < both.getMax())) {
      plot.yRange(low, high);
    }
    return plot.add("exact", Mark.DASHED, Style.GREY, ends, ends).legend(Corner.TOP_LEFT);
  }

  private static double[] mean(List<double[]> curves) {
    double[] mean = new double[curves.get(0).length];
    Arrays.setAll(
        mean, at -> curves.stream().mapToDouble(curve -> curve[at]).sum() / curves.size());
    return mean;
  }

  // 1 if some case has its median within it, and otherwise the largest deviation of all.
  private static double cut(Collection<double[]> deviations) {
    boolean mostWithinOne =
        deviations.stream()
            .anyMatch(all -> 2 * Arrays.stream(all).filter(d -> d <= 1).count() >= all.length);
    DoubleStream finite =
        deviations.stream().flatMapToDouble(Arrays::stream).filter(Double::isFinite);
    return mostWithinOne ? 1 : finite.reduce(1, Math::max);
  }
}
