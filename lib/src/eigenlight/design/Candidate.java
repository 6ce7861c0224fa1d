package eigenlight.design;

import eigenlight.optics.ChipDesign;
import eigenlight.report.LinkBudget;
import eigenlight.train.Model;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * A trained design, with its budget on the validation set.
 *
 * @param full whether it had a full training, or only a short one
 */
record Candidate(String family, boolean full, Model model, LinkBudget budget) {
  /**
   * At equal size, fewer passes are quicker, and a linear chip is simpler and passes more light.
   */
  static final Comparator<Candidate> SIMPLEST_FIRST =
      by(Candidate::heaters)
          .thenComparing(Candidate::passes)
          .thenComparing(Candidate::isNonlinear)
          .thenComparing(Candidate::error);

  static Comparator<Candidate> by(ToDoubleFunction<Candidate> figure) {
    return Comparator.comparingDouble(figure);
  }

  /** The best trade-offs, from cheap to costly: each has less error than all cheaper designs. */
  static List<Candidate> front(List<Candidate> all, ToDoubleFunction<Candidate> cost) {
    List<Candidate> front = new ArrayList<>();
    for (Candidate each : all.stream().sorted(by(cost).thenComparing(Candidate::error)).toList()) {
      if (front.isEmpty() || each.error() < front.get(front.size() - 1).error()) {
        front.add(each);
      }
    }
    return front;
  }

  ChipDesign chip() {
    return model.network().chip();
  }

  int heaters() {
    return chip().heaters();
  }

  int passes() {
    return model.network().passes();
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

  @Override
  public String toString() {
    return chip() + (passes() == 1 ? "" : ", read in " + passes() + " passes");
  }
}
