package eigenlight.chip;

import static eigenlight.chip.Refusals.assertRefused;
import static eigenlight.chip.SmallMesh.CHIP;
import static eigenlight.chip.SmallMesh.DESIGN;
import static eigenlight.chip.SmallMesh.TUNED;
import static eigenlight.chip.SmallMesh.TWIN;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import eigenlight.data.SymmetricMatrix;
import eigenlight.train.Solution;
import eigenlight.train.Solver;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.DoubleUnaryOperator;
import java.util.function.UnaryOperator;
import org.apache.commons.math3.stat.StatUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The one call under all work on a chip: set the phases, and wait for checked powers. */
class ChipRunTest {
  private static final double[] PHASES =
      new SplittableRandom(3).doubles(DESIGN.heaters(), 0, 6).toArray();

  /** Leaves this share of the last values in the next, after a change of scale and back. */
  private static UnaryOperator<double[]> lagging(
      double share, int count, DoubleUnaryOperator there, DoubleUnaryOperator back) {
    double[] last = new double[count];
    return values -> {
      Arrays.setAll(last, i -> (1 - share) * there.applyAsDouble(values[i]) + share * last[i]);
      return Arrays.stream(last).map(back).toArray();
    };
  }

  private static Chip withSlowHeaters(double share) {
    return new AlteredChip(
        CHIP.rewound(),
        lagging(share, DESIGN.heaters(), volts -> volts * volts, Math::sqrt),
        watts -> watts);
  }

  @ParameterizedTest
  @ValueSource(doubles = {1.06, 1.1, 3})
  void aDoubtfulReadingIsNeverReturned(double glitch) {
    Chip quiet = CHIP.withFlaws(Flaws.typical().with(Flaw.NOISE, 0));
    double[] truth = quiet.read(TWIN.volts(PHASES));
    int brightest = Arrays.stream(truth).boxed().toList().indexOf(StatUtils.max(truth));
    AtomicBoolean armed = new AtomicBoolean();
    AlteredChip chip =
        new AlteredChip(
            quiet,
            volts -> volts,
            watts -> {
              watts[brightest] *= armed.getAndSet(false) ? glitch : 1;
              return watts;
            });
    ChipRun run = ChipRun.start(chip, TWIN, note -> {});
    int before = chip.readings;
    armed.set(true);
    assertEquals(1, run.read(PHASES)[brightest] / truth[brightest], 0.01);
    assertEquals(before + 2, chip.readings);
  }

  @Test
  void powersComeAtTheTwinsLaserLevelByPhasesOrBySettings() {
    double[] volts = TWIN.volts(PHASES);
    double[] truth = CHIP.rewound().read(volts);
    ChipRun run = ChipRun.start(CHIP.withLaser(0.5), TWIN, note -> {});
    assertArrayEquals(truth, run.read(PHASES), 0.03 * StatUtils.max(truth));
    assertArrayEquals(truth, run.readAt(volts, DESIGN.lit()), 0.03 * StatUtils.max(truth));
    assertRefused("30 heaters", () -> run.read(new double[3]));
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.005, 0.02, 0.25, 0.5})
  void slowHeatersAreNamedAndNotFollowedAsDrift(double share) {
    assertRefused("Lengthen the settling time", () -> TUNED.on(withSlowHeaters(share)));
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.03, 0.25})
  void slowMetersAreNamed(double share) {
    Chip chip =
        new AlteredChip(CHIP.rewound(), v -> v, lagging(share, DESIGN.ports(), w -> w, w -> w));
    assertRefused("Lengthen the settling time", () -> TUNED.on(chip));
  }

  @Test
  void aJobThatTheTwinPlannedIsStillReadFromTheChip() {
    AlteredChip chip = AlteredChip.counting(CHIP.rewound());
    Solver solver = TUNED.on(chip);
    int before = chip.readings;
    SymmetricMatrix matrix = SymmetricMatrix.parse("2 -1 1; -1 0 3; 1 3 -2");
    Solution solution = solver.run(List.of(TUNED.plan(matrix))).get(0);
    assertTrue(chip.readings > before);
    assertArrayEquals(matrix.eigenvalues(), solution.predicted(), 0.3);
  }
}
