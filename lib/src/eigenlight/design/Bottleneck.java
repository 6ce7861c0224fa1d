package eigenlight.design;

import eigenlight.io.Text;
import eigenlight.optics.Budget;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Why the best design misses the target. It is trained further with each part of its budget made
 * ideal in turn, and the part whose removal helps most is named.
 *
 * @param errors the validation error without each part
 */
record Bottleneck(String advice, Map<String, Double> errors) {
  static final Bottleneck NONE = new Bottleneck("", Map.of());

  // A part counts as a limit if its removal leaves at most this share of the error.
  private static final double RELIEF = 0.85;
  private static final String WHOLE_BUDGET = "loss, noise or converters' steps";

  private enum Cause {
    DETECTOR_NOISE(
        "detector noise",
        "raise 'laserMilliwatts', or lower the loss or 'bandwidthHertz'",
        Budget.Key.LASER_MILLIWATTS,
        Budget.Key.SATURATION_MILLIWATTS),
    LASER_NOISE(
        "laser noise", "lower 'rinDbPerHertz' or 'bandwidthHertz'", Budget.Key.INTENSITY_NOISE),
    DAC_STEPS("DAC steps", "raise 'dacBits'", Budget.Key.DAC_BITS),
    ADC_STEPS("ADC steps", "raise 'adcBits'", Budget.Key.ADC_BITS),
    LOSS(
        "loss",
        "lower the couplers' and shifters' losses, which differ from path to path",
        Budget.Key.FACET_LOSS_DB,
        Budget.Key.TREE_LOSS_DB,
        Budget.Key.COUPLER_LOSS_DB,
        Budget.Key.JUNCTION_LOSS_DB,
        Budget.Key.MULTIPORT_LOSS_DB,
        Budget.Key.SHIFTER_LOSS_DB);

    final String label;
    final String remedy;

    @SuppressWarnings("ImmutableEnumChecker") // Never changed.
    final Budget.Key[] keys;

    Cause(String label, String remedy, Budget.Key... keys) {
      this.label = label;
      this.remedy = remedy;
      this.keys = keys;
    }
  }

  static Bottleneck of(Candidate best, Trainings trainings) {
    Budget budget = best.chip().budget();
    Map<String, Budget> reliefs = new LinkedHashMap<>(Map.of(WHOLE_BUDGET, Budget.IDEAL));
    for (Cause cause : Cause.values()) {
      reliefs.put(cause.label, budget.without(cause.keys));
    }
    reliefs.values().removeIf(budget::equals);
    double asItIs = trainings.moved(best, best.chip(), false).error();
    Map<String, Double> errors = new LinkedHashMap<>();
    StringBuilder trials = new StringBuilder("Trained further, it gives " + Text.percent(asItIs));
    reliefs.forEach(
        (name, relief) -> {
          double error = trainings.moved(best, best.chip().with(relief), false).error();
          errors.put(name, error);
          trials.append("; " + Text.percent(error) + " with no " + name);
        });
    if (errors.getOrDefault(WHOLE_BUDGET, asItIs) > RELIEF * asItIs) {
      String advice =
          "The limit is the mesh's size and training, and not the budget: allow more heaters,"
              + " passes or steps, or train under less phase noise. ";
      return new Bottleneck(advice + trials, errors);
    }
    Cause worst = Cause.DETECTOR_NOISE;
    for (Cause cause : Cause.values()) {
      double least = errors.getOrDefault(worst.label, asItIs);
      // Loss that only dims the detectors shows as their noise too, which is then the one named.
      boolean explained = cause == Cause.LOSS && least <= RELIEF * asItIs;
      worst = !explained && errors.getOrDefault(cause.label, asItIs) < least ? cause : worst;
    }
    return new Bottleneck(
        "The limit is " + worst.label + ": " + worst.remedy + ". " + trials, errors);
  }
}
