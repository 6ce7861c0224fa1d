package eigenlight.chip;

import static eigenlight.chip.Chip.HEATERS;
import static eigenlight.chip.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import eigenlight.chip.fit.FittedChip;
import eigenlight.chip.fit.ParameterGroup;
import eigenlight.data.Dataset;
import eigenlight.data.Datasets;
import eigenlight.data.Evaluation;
import eigenlight.data.Samples;
import eigenlight.optics.Budget;
import eigenlight.optics.ChipDesign;
import eigenlight.optics.Networks;
import eigenlight.train.Model;
import eigenlight.train.Recipe;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.apache.commons.math3.stat.descriptive.SummaryStatistics;
import org.junit.jupiter.api.Test;

/** Holds the simulated chip, the twin and the training engine against each other. */
class PhysicsTest {
  private static final Dataset DATA = Datasets.paper(4, 200);
  private static final Samples MATRICES = DATA.test().first(10);
  private static final Model MODEL =
      Recipe.best().restarts(1).epochs(20).train(Networks.paperChip(4).withFieldLimit(16), DATA);

  /** A twin with the flaws that matter for driving drawn at random. */
  private static Twin randomTwin(SplittableRandom random, int dead) {
    Twin drawing = VirtualChip.drawing();
    FittedChip device = drawing.device.withDeadHeaters(Set.of(dead));
    for (ParameterGroup group : ParameterGroup.values()) {
      double width =
          switch (group) {
            case OFFSETS, LASER, GAINS -> 1.5;
            case INPUT_LEVELS, ARM_AMPLITUDES, ELEMENTS, COMPRESSIONS -> 0.05;
            case EFFICIENCY, EFFICIENCIES, SAG, INPUT_ARMS -> 0.01;
            default -> 0.001;
          };
      device = device.plus(group, width, random.doubles(device.get(group).length, -1, 1).toArray());
    }
    return drawing.with(device);
  }

  private static double[] randomVolts(SplittableRandom random) {
    return random.doubles(HEATERS, 0, 3.3).toArray();
  }

  @Property(tries = 60, seed = "1")
  void aTwinThatIsDrivenAgreesWithTheEngineWhicheverHeaterIsDead(
      @ForAll long seed, @ForAll @IntRange(max = HEATERS - 1) int dead) {
    Twin twin = randomTwin(new SplittableRandom(seed), dead);
    TunedModel tuned = TunedModel.of(MODEL, twin);
    double[] engine = MODEL.with(twin.hardware()).evaluate(MATRICES).predicted();
    Evaluation driven = MODEL.evaluate(MATRICES, rows -> tuned.regressor().forecast(rows, twin, 0));
    assertArrayEquals(engine, driven.predicted(), 0.02);
    for (double[] volts : tuned.volts(MATRICES)) {
      assertEquals(0, volts[dead]);
      assertTrue(Arrays.stream(volts).allMatch(v -> v >= 0 && v <= 3.3));
    }
  }

  @Test
  void aFlawlessChipAgreesWithTheEngine() {
    Chip chip = VirtualChip.of(1).withFlaws(Flaws.none());
    double[] onChip =
        TunedModel.of(MODEL, VirtualChip.drawing()).evaluateBlind(chip, MATRICES).predicted();
    assertArrayEquals(MODEL.evaluate(MATRICES).predicted(), onChip, 0.02);
  }

  @Test
  void aLowVoltageLimitIsKeptAndItsCostIsNamed() {
    Twin twin = VirtualChip.drawing(ChipDesign.paper().withHeaters(2.11, 436, 2.5));
    TunedModel tuned = TunedModel.of(MODEL, twin);
    assertTrue(
        tuned.volts(MATRICES).stream().flatMapToDouble(Arrays::stream).allMatch(v -> v <= 2.5));
    assertEquals(HEATERS - 14, twin.shortHeaters().size());
  }

  @Test
  void thePapersVoltageClosesAnInput() {
    Chip chip = VirtualChip.of(1).withFlaws(Flaws.none());
    double[] volts = new double[HEATERS];
    double open = chip.read(volts)[0];
    for (int input = 0; input < 9; input++) {
      volts[2 * input] = 2.11;
    }
    assertEquals(0, chip.read(volts)[0] / open, 1e-7);
  }

  @Test
  void everyFlawShowsInTheReadings() {
    ChipDesign mesh = ChipDesign.of("4 m4").switched();
    Set<Flaw> ofMeshes =
        Set.of(
            Flaw.GUESSED_EFFICIENCY,
            Flaw.COUPLER_SPLIT,
            Flaw.WAVEGUIDE_LOSS,
            Flaw.HEATED_LOSS,
            Flaw.SWITCH_LEAK);
    for (Flaw flaw : Flaw.values()) {
      ChipDesign design = ofMeshes.contains(flaw) ? mesh : ChipDesign.paper();
      double[] volts = new SplittableRandom(1).doubles(design.heaters(), 0, 3.3).toArray();
      Flaws others = Flaws.typical().with(flaw, 0);
      Chip without = VirtualChip.of(design, 1).withFlaws(others);
      Chip with = VirtualChip.of(design, 1).withFlaws(others.with(flaw, 0.01));
      assertEquals(without.read(volts).length, with.read(volts).length);
      assertFalse(Arrays.equals(without.read(volts), with.read(volts)), flaw.name());
    }
  }

  @Property(tries = 20, seed = "1")
  void aFlawlessMeshAgreesWithTheEngineAndAFlawedOneGainsNoPower(@ForAll long seed) {
    ChipDesign design = ChipDesign.of("5 m3 u c2").switched().with(Budget.Key.COUPLER_LOSS_DB, 0.1);
    double[] volts = new SplittableRandom(seed).doubles(design.heaters(), 0, 3.3).toArray();
    VirtualChip chip = VirtualChip.of(design, seed).withFlaws(Flaws.none());
    List<Integer> lit = List.of(0, 3);
    assertArrayEquals(VirtualChip.drawing(design).predict(volts, lit), chip.read(volts, lit), 1e-5);
    Flaws unitary = Flaws.none().with(Flaw.PHASE_OFFSET, 1).with(Flaw.COUPLER_SPLIT, 0.1);
    Chip lossless = VirtualChip.of(ChipDesign.of("5 m3 u c2").switched(), seed).withFlaws(unitary);
    assertEquals(2 * 256 * 2e-5, Arrays.stream(lossless.read(volts, lit)).sum(), 1e-14);
  }

  @Test
  void theBudgetSetsThePowerTheNoiseAndTheSteps() {
    ChipDesign design =
        ChipDesign.of("2 m1")
            .lit(0)
            .with(Budget.Key.LASER_MILLIWATTS, 0.01)
            .with(Budget.Key.FACET_LOSS_DB, 5)
            .with(Budget.Key.DAC_BITS, 4);
    Chip chip = VirtualChip.of(design, 1).withFlaws(Flaws.none());
    SummaryStatistics crossed = new SummaryStatistics();
    for (int i = 0; i < 4000; i++) {
      // Below half of the DAC's 0.22 V step the MZI stays fully crossed.
      crossed.addValue(chip.read(new double[] {0, 0.1})[1]);
    }
    double amps = Math.sqrt((2 * 1.602e-19 * 0.9e-6 + 25e-24) * 1e6);
    assertEquals(1e-6, crossed.getMean(), 4e-10);
    assertEquals(1, crossed.getStandardDeviation() / (amps / 0.9), 0.04);
  }

  @Test
  void aRandomDriftGrowsAsTheRootOfTimeAndASteadyOneInLine() {
    for (Flaw flaw : List.of(Flaw.DRIFT, Flaw.RANDOM_DRIFT)) {
      double squares = 0;
      for (int seed = 0; seed < 150; seed++) {
        // Heater 0 turns all the light alike, so only the bright port's own coupling shows.
        Chip chip =
            VirtualChip.of(ChipDesign.of("1 u").lit(0), seed)
                .withFlaws(Flaws.none().with(flaw, 0.1));
        double first = chip.read(new double[1])[0];
        for (int i = 1; i < 250; i++) {
          chip.read(new double[1]);
        }
        squares += Math.pow(Math.log(chip.read(new double[1])[0] / first), 2) / 150;
      }
      assertEquals(1, Math.sqrt(squares) / (flaw == Flaw.DRIFT ? 0.025 : 0.05), 0.2);
    }
  }

  @Property(tries = 50, seed = "1")
  void aSeedGivesTheSameReadings(@ForAll long seed) {
    double[] volts = randomVolts(new SplittableRandom(seed));
    VirtualChip chip = VirtualChip.of(seed);
    double[] first = chip.read(volts);
    assertArrayEquals(first, chip.rewound().read(volts));
    assertFalse(Arrays.equals(first, chip.read(volts)), "noise");
    assertFalse(Arrays.equals(first, chip.withSeed(seed + 1).read(volts)));
  }

  @Test
  void badSettingsAreRefused() {
    double[] volts = new double[HEATERS];
    volts[5] = Double.NaN;
    assertRefused("heater 5", () -> VirtualChip.of(1).read(volts));
    assertRefused("53 voltages", () -> VirtualChip.of(1).read(new double[3]));
    assertRefused("crosstalk", () -> Flaws.typical().with(Flaw.CROSSTALK, -1));
    assertRefused("0 to 52", () -> VirtualChip.of(1).withDeadHeaters(53));
  }
}
