package eigenlight.chip;

import eigenlight.data.Dataset;
import eigenlight.data.Evaluation;
import eigenlight.io.Text;
import eigenlight.optics.Layer;
import eigenlight.train.Model;

/**
 * One model's scores on the test set, as more and more of a simulated chip is corrected.
 *
 * @param ideal on a chip with no flaw
 * @param swept with each heater's offset and Pπ calibrated, and nothing else
 * @param calibrated driven through the whole twin, but not retrained
 */
public record Trial(Evaluation ideal, Evaluation swept, Evaluation calibrated, Evaluation tuned) {
  /** Room for an input that is weaker than drawn. */
  private static final double HEADROOM = 1.2;

  /** Tunes and scores. Each score starts from the chip as it was made, so none inherits drift. */
  public static Trial of(VirtualChip chip, Twin twin, Model model, Dataset data, Tuning tuning) {
    VirtualChip tunedChip = chip.rewound();
    TunedModel tuned = tuning.run(tunedChip, twin, model, data).model();
    return new Trial(
        model.evaluate(data.test()),
        TunedModel.of(model, twin.offsetsAndPiPowersOnly()).evaluate(chip.rewound(), data.test()),
        TunedModel.of(model, twin).evaluate(chip.rewound(), data.test()),
        tuned.evaluate(tunedChip, data.test()));
  }

  /**
   * The paper's experiment. Its models have no power limit, so the chip gets the laser power that
   * the model needs, and an absorber only if the model has one.
   */
  public static Trial ofPaperModel(Model model, Dataset data, VirtualChip chip, long seed) {
    double laser = HEADROOM * Retraining.laserNeeded(model, data);
    boolean linear = model.network().mesh().count(Layer.Kind.NONLINEAR) == 0;
    // A linear chip is the same at any power, so its model is scaled in place of its laser.
    VirtualChip fitting = linear ? chip.withoutAbsorber() : chip.withLaser(laser);
    Twin twin = Calibration.of(fitting, Calibration.DEFAULT_READINGS, seed).twin();
    Model scaled = linear ? Retraining.dimmed(model, 1 / laser) : model;
    return of(fitting, twin, scaled, data, Tuning.by(Tuning.Method.TWIN).seed(seed));
  }

  @Override
  public String toString() {
    return Text.format(
        "ideal %s; simulated chip: %s with offsets and Ppi alone, %s calibrated, %s tuned",
        Text.percent(ideal.accuracy()),
        Text.percent(swept.accuracy()),
        Text.percent(calibrated.accuracy()),
        Text.percent(tuned.accuracy()));
  }
}
