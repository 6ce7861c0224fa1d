package eigenlight.chip;

import eigenlight.data.Dataset;
import eigenlight.data.Datasets;
import eigenlight.optics.ChipDesign;
import eigenlight.optics.Network;
import eigenlight.train.Model;
import eigenlight.train.Recipe;

/** A calibrated 6-mode Clements mesh with a signed 3×3 model, which tests share. */
final class SmallMesh {
  static final ChipDesign DESIGN = ChipDesign.clements(6);

  /** Reading a chip changes it, so a test takes {@code CHIP.rewound()}. */
  static final VirtualChip CHIP = VirtualChip.of(DESIGN, 1);

  static final Twin TWIN = Calibration.of(CHIP.rewound()).twin();
  static final Dataset DATA = Datasets.signed(3, 5000);
  static final Model MODEL =
      Recipe.best().restarts(1).steps(20_000).train(Network.of(3, DESIGN), DATA);
  static final TunedModel TUNED =
      tune(Tuning.by(Tuning.Method.TWIN).steps(10_000), CHIP.rewound()).model();

  private SmallMesh() {}

  static TuningResult tune(Tuning tuning, Chip chip) {
    return tuning.run(chip, TWIN, MODEL, DATA);
  }
}
