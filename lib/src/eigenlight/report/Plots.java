package eigenlight.report;

import eigenlight.data.Baseline;
import eigenlight.data.Dataset;
import eigenlight.data.Evaluation;
import eigenlight.data.Samples;
import eigenlight.io.Names;
import eigenlight.report.Plot.Corner;
import eigenlight.report.Plot.Mark;
import eigenlight.train.Model;
import eigenlight.train.Repeats;
import eigenlight.train.Spread;
import eigenlight.train.Training;
import java.awt.Color;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** The kinds of panel that the paper's figures are made of. Series take colours in their order. */
public final class Plots {
  private static final double[] NOISE = {0, 0.005, 0.01, 0.02, 0.03, 0.04, 0.06, 0.08, 0.1};
  private static final int NOISE_DRAWS = 20;
  private static final int BINS = 25;

  private Plots() {}

  /** The test scores of each network's best repeat, chosen on validation data. */
  public static Map<String, Evaluation> evaluate(List<Repeats> networks, Samples samples) {
    Map<String, Evaluation> evaluations = new LinkedHashMap<>();
    networks.forEach(repeats -> evaluations.put(repeats.name(), repeats.model().evaluate(samples)));
    return evaluations;
  }

  /** Training and validation loss against epoch, with the baselines. */
  public static Plot loss(Training training, Dataset data) {
    Plot plot = new Plot("Loss", "epoch", "loss").logX().logY();
    plot.line("training", training.epochs(), training.curve(data.training(), Evaluation::loss));
    plot.line("validation", training.epochs(), training.curve(data.validation(), Evaluation::loss));
    return withBaselines(plot, data, data.validation());
  }

  /** Adds a score against epoch: each repeat dotted, and their mean solid. */
  public static Plot addCurves(
      Plot plot,
      Repeats repeats,
      Color colour,
      Samples samples,
      ToDoubleFunction<Evaluation> score) {
    List<double[]> curves = repeats.curves(samples, score);
    for (int i = 0; i < curves.size(); i++) {
      plot.add(
          repeats.name() + " repeat " + (i + 1),
          Mark.DOTTED,
          colour,
          repeats.epochs(),
          curves.get(i));
    }
    return plot.add(repeats.name(), Mark.SOLID, colour, repeats.epochs(), mean(curves));
  }

  /** Each network's mean loss against round, with the baselines: a panel of Fig. 5 or 6. */
  public static Plot meanLosses(
      String title, List<Repeats> networks, Dataset data, Samples samples) {
    Plot plot = new Plot(title, "round", "loss").legend(Corner.OUTSIDE);
    for (Repeats repeats : networks) {
      plot.line(repeats.name(), repeats.epochs(), mean(repeats.curves(samples, Evaluation::loss)));
    }
    return withBaselines(plot, data, samples);
  }

  /** Adds each network's curves in its own colour. */
  public static Plot addCurves(
      Plot plot, List<Repeats> networks, Samples samples, ToDoubleFunction<Evaluation> score) {
    for (int i = 0; i < networks.size(); i++) {
      addCurves(plot, networks.get(i), Style.colour(i), samples, score);
    }
    return plot;
  }

  private static Plot withBaselines(Plot plot, Dataset data, Samples samples) {
    for (Baseline baseline : Baseline.values()) {
      Mark mark = baseline == Baseline.CONSTANT ? Mark.DASHED : Mark.DASH_DOT;
      plot.level(Names.of(baseline), mark, baseline.evaluate(data, samples).loss());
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

  /** The distribution of average deviation for 2×2 and of maximum deviation above, cut at 1. */
  public static Plot deviations(String title, Map<String, Evaluation> evaluations) {
    boolean average = evaluations.values().stream().allMatch(e -> e.samples().order() == 2);
    Plot plot = new Plot(title, (average ? "average" : "maximum") + " deviation", "test matrices");
    return histograms(
        plot, evaluations, average ? Evaluation::averageDeviations : Evaluation::maxDeviations, 0);
  }

  /** The distribution of (predicted − true) / true, cut at ±1. */
  public static Plot relativeDeviations(String title, Map<String, Evaluation> evaluations) {
    Plot plot = new Plot(title, "relative deviation", "test eigenvalues");
    return histograms(plot, evaluations, Evaluation::relativeDeviations, -1);
  }

  /** Accuracy against phase noise, with the standard deviation over 20 draws. */
  public static Plot noise(Model model, Samples samples) {
    return addNoise(noisePlot(), "model", Style.colour(0), model, samples, 1);
  }

  /** Empty axes for {@link #addNoise}. */
  public static Plot noisePlot() {
    return new Plot("Accuracy under phase noise", "phase noise σ (rad)", "test accuracy")
        .yRange(0, 1.05)
        .legend(Corner.BOTTOM_LEFT);
  }

  public static Plot addNoise(
      Plot plot, String name, Color colour, Model model, Samples samples, long seed) {
    List<Spread> spreads =
        Arrays.stream(NOISE)
            .mapToObj(radians -> model.accuracyUnderNoise(samples, radians, NOISE_DRAWS, seed))
            .toList();
    double[] means = spreads.stream().mapToDouble(Spread::mean).toArray();
    double[] errors = spreads.stream().mapToDouble(Spread::deviation).toArray();
    return plot.add(name, Mark.MARKED, colour, NOISE, means, errors);
  }

  private static Plot scatter(
      Plot plot, Map<String, Evaluation> evaluations, UnaryOperator<double[]> view) {
    DoubleSummaryStatistics range = new DoubleSummaryStatistics();
    evaluations.forEach(
        (name, scores) -> {
          double[] exact = view.apply(scores.exact());
          plot.points(name, exact, view.apply(scores.predicted()));
          Arrays.stream(exact).forEach(range);
        });
    double[] ends = {range.getMin(), range.getMax()};
    return plot.add("exact", Mark.DASHED, Color.BLACK, ends, ends).legend(Corner.TOP_LEFT);
  }

  private static double[] mean(List<double[]> curves) {
    double[] mean = new double[curves.get(0).length];
    Arrays.setAll(
        mean, at -> curves.stream().mapToDouble(curve -> curve[at]).sum() / curves.size());
    return mean;
  }

  // Counts in bins from least to 1, drawn through the bins' centres.
  private static Plot histograms(
      Plot plot,
      Map<String, Evaluation> evaluations,
      Function<Evaluation, double[]> values,
      double least) {
    int bins = least < 0 ? 2 * BINS + 1 : BINS;
    double width = (1 - least) / bins;
    double[] centres = new double[bins];
    Arrays.setAll(centres, bin -> least + (bin + 0.5) * width);
    DoubleSummaryStatistics heights = new DoubleSummaryStatistics();
    evaluations.forEach(
        (name, evaluation) -> {
          double[] counts = new double[bins];
          for (double value : values.apply(evaluation)) {
            if (value >= least && value < 1) {
              counts[Math.min(bins - 1, (int) ((value - least) / width))]++;
            }
          }
          plot.line(name, centres, counts);
          Arrays.stream(counts).forEach(heights);
        });
    // With room above for the legend.
    return plot.xRange(least, 1).yRange(0, 1 + heights.getMax() * (least < 0 ? 1 : 1.25));
  }
}
