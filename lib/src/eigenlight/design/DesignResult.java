package eigenlight.design;

import eigenlight.data.Baseline;
import eigenlight.data.Dataset;
import eigenlight.data.Form;
import eigenlight.io.InputException;
import eigenlight.io.Text;
import eigenlight.report.Figure;
import eigenlight.report.LinkBudget;
import eigenlight.report.Plot;
import eigenlight.report.Plot.Mark;
import eigenlight.report.Rows;
import eigenlight.report.Summary;
import eigenlight.train.Model;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import tech.tablesaw.api.Table;

/** What a {@link DesignSearch} found: every training, and the design that it chose. Immutable. */
public final class DesignResult {
  private final Dataset data;
  private final double target;
  private final List<Candidate> designs;
  // The chosen design, or the most accurate if none met the target.
  private final Candidate best;
  private final Bottleneck bottleneck;
  private final int resumed;
  private final LinkBudget tested;

  DesignResult(
      Dataset data,
      double target,
      List<Candidate> designs,
      Candidate best,
      Bottleneck bottleneck,
      int resumed) {
    this.data = data;
    this.target = target;
    this.designs = List.copyOf(designs);
    this.best = best;
    this.bottleneck = bottleneck;
    this.resumed = resumed;
    tested = LinkBudget.of(best.model(), data.test());
  }

  public boolean isMet() {
    return bottleneck.equals(Bottleneck.NONE);
  }

  /**
   * The chosen design's model. If no design met the target, this throws and says what limits it.
   */
  public Model model() {
    InputException.require(isMet(), toString());
    return best.model();
  }

  /** On the test set, of the chosen design or else of the most accurate. */
  public LinkBudget budget() {
    return tested;
  }

  /** That design's figures, beside the linear fit before and after the model's exact steps. */
  public Summary summary() {
    int order = data.order();
    String name = isMet() ? "chosen" : "best";
    Summary summary =
        new Summary()
            .add(order, "target", "relative-error", target)
            .add(order, "linear-as-given", "relative-error", linearError(Form.AS_GIVEN))
            .add(order, "linear", "relative-error", linearError(best.model().form()))
            .add(order, name, "heaters", best.heaters())
            .add(order, name, "passes", best.passes())
            .add(order, name, "validation-error", best.error());
    bottleneck
        .errors()
        .forEach(
            (part, error) -> summary.add(order, "best, no " + part, "validation-error", error));
    return tested.addTo(summary, name);
  }

  /** A row for each training. */
  public Table table() {
    return table(designs);
  }

  /** For each number of passes, the designs that have less error than all with fewer heaters. */
  public Table tradeOffs() {
    Stream<Candidate> fronts =
        passes().stream().flatMap(count -> front(count, Candidate::heaters).stream());
    return table(
            Stream.concat(fronts, Stream.of(best))
                .distinct()
                .sorted(Candidate.by(Candidate::passes).thenComparing(Candidate::heaters))
                .toList())
        .selectColumns(
            "mesh",
            "family",
            "passes",
            "heaters",
            "training",
            "validation error",
            "loss dB",
            "energy uJ")
        .setName("The best trade-offs among " + designs.size() + " trainings");
  }

  /** Every training's error against its heaters, and against its energy. */
  public Figure figure() {
    return Figure.of(
        2,
        plot("Size", "heaters", Candidate::heaters),
        plot("Energy", "energy of a solve (µJ)", Candidate::microjoules));
  }

  @Override
  public String toString() {
    if (!isMet()) {
      return Text.format(
          "no design is safely within %s. The best is %s, with %s. %s",
          percent(target), best, percent(best.error()), bottleneck.advice());
    }
    return Text.format(
        "%sThe smallest design found within %s is %s: %s on validation and %s on test matrices.%s",
        resumed == 0 ? "" : "Resumed: " + resumed + " trainings were already saved.\n",
        percent(target),
        best,
        percent(best.error()),
        percent(tested.error()),
        tested.error() > target ? " That misses the target, so ask for a lower one." : "");
  }

  private double linearError(Form form) {
    return Baseline.LINEAR.evaluate(data, data.test(), form).relativeError();
  }

  private List<Integer> passes() {
    return designs.stream().map(Candidate::passes).distinct().toList();
  }

  private List<Candidate> front(int passes, ToDoubleFunction<Candidate> cost) {
    return Candidate.front(where(each -> each.passes() == passes), cost);
  }

  private List<Candidate> where(Predicate<Candidate> test) {
    return designs.stream().filter(test).toList();
  }

  private Table table(List<Candidate> shown) {
    List<Candidate> forHeaters = Candidate.front(designs, Candidate::heaters);
    List<Candidate> forEnergy = Candidate.front(designs, Candidate::microjoules);
    Rows rows =
        new Rows(
            "mesh",
            "family",
            "nonlinear",
            "passes",
            "heaters",
            "training",
            "validation error",
            "loss dB",
            "least signal-to-noise dB",
            "heater mW",
            "energy uJ",
            "best for its heaters",
            "best for its energy");
    for (Candidate each : shown) {
      rows.add(
          each.chip().mesh(),
          each.family(),
          each.isNonlinear(),
          each.passes(),
          each.heaters(),
          each.full() ? "full" : "short",
          each.error(),
          each.budget().lossDb(),
          each.budget().leastSignalToNoiseDb(),
          each.budget().cost().staticMilliwatts(),
          each.microjoules(),
          forHeaters.contains(each),
          forEnergy.contains(each));
    }
    return rows.table("Designs");
  }

  private Plot plot(String title, String label, ToDoubleFunction<Candidate> cost) {
    ToDoubleFunction<Candidate> percent = each -> 100 * each.error();
    Plot plot = new Plot(title, label, "validation error (%)").logX().logY();
    for (String family : designs.stream().map(Candidate::family).distinct().toList()) {
      List<Candidate> all = where(each -> each.family().equals(family));
      plot.points(family, values(all, cost), values(all, percent));
    }
    for (int count : passes()) {
      List<Candidate> front = front(count, cost);
      String name = "best in " + count + (count == 1 ? " pass" : " passes");
      plot.line(name, values(front, cost), values(front, percent));
    }
    return plot.level("target", Mark.DASH_DOT, 100 * target).legend(Plot.Corner.OUTSIDE);
  }

  private static double[] values(List<Candidate> designs, ToDoubleFunction<Candidate> figure) {
    return designs.stream().mapToDouble(figure).toArray();
  }

  private static String percent(double fraction) {
    return Text.rounded(100 * fraction, 3) + "%";
  }
}
