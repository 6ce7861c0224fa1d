package eigenlight.chip;

import eigenlight.data.Dataset;
import eigenlight.data.Evaluation;
import eigenlight.data.Samples;
import eigenlight.optics.ChipDesign;
import eigenlight.train.Model;
import java.util.Arrays;

/**
 * One model's scores on the test set, as more and more of a simulated chip is corrected.
 *
 * @param ideal on a chip with no flaw
 * @param swept with each heater's offset and Pπ calibrated, and nothing else
 * @param calibrated driven through the whole twin, but not retrained
 */
public record StagedScores(
    Evaluation ideal, Evaluation swept, Evaluation calibrated, Evaluation tuned) {
  /** Room for an input that is weaker than drawn. */
  private static final double HEADROOM = 1.2;

  /** Tunes and scores. Each score starts from the chip as it was made, so none inherits drift. */
  public static StagedScores of(
      VirtualChip chip, Twin twin, Model model, Dataset data, Tuning tuning) {
    VirtualChip tunedChip = chip.rewound();
    TunedModel tuned = tuning.run(tunedChip, twin, model, data).model();
    return new StagedScores(
        model.evaluate(data.test()),
        TunedModel.of(model, twin.offsetsAndPiPowersOnly())
            .evaluateBlind(chip.rewound(), data.test()),
        TunedModel.of(model, twin).evaluateBlind(chip.rewound(), data.test()),
        tuned.evaluate(tunedChip, data.test()));
  }

  /**
   * The paper's experiment. Its models have no power limit, so the chip gets the laser power that
   * the model needs, and an absorber only if the model has one.
   */
  public static StagedScores ofPaperModel(
      Model model, Dataset data, VirtualChip chip, Tuning tuning) {
    Lit lit = Lit.of(model, data, chip);
    Twin twin = Calibration.of(lit.chip, Calibration.DEFAULT_READINGS, tuning.seed()).twin();
    return of(lit.chip, twin, lit.model, data, tuning);
  }

  /** A model of the paper's on such a chip, driven as if the chip had no flaw. */
  public static Evaluation asDrawn(Model model, Dataset data, VirtualChip chip, Samples matrices) {
    Lit lit = Lit.of(model, data, chip);
    ChipDesign design = lit.chip.design();
    double[] gains = new double[design.ports()];
    Arrays.fill(gains, 1);
    Twin drawing =
        TwinUpdates.drifted(
            VirtualChip.drawing(design), new double[design.heaters()], gains, lit.laser);
    return TunedModel.of(lit.model, drawing).evaluateBlind(lit.chip, matrices);
  }

  /** A model that feeds fields, and a chip whose laser is strong enough for them. */
  private record Lit(Model model, VirtualChip chip, double laser) {
    static Lit of(Model model, Dataset data, VirtualChip chip) {
      double laser =
          HEADROOM * Retraining.laserNeeded(model.regressor(), model.examples(data.training()));
      // A linear chip is the same at any power, so its model is scaled in place of its laser.
      return model.network().chip().nonlinearElements() == 0
          ? new Lit(
              model.with(Retraining.dimmed(model.regressor(), 1 / laser)),
              chip.withoutAbsorber(),
              1)
          : new Lit(model, chip.withLaser(laser), laser);
    }
  }
}
