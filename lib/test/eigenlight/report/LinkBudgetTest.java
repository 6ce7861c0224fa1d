package eigenlight.report;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import eigenlight.chip.Flaws;
import eigenlight.chip.VirtualChip;
import eigenlight.data.Dataset;
import eigenlight.data.Datasets;
import eigenlight.data.Examples;
import eigenlight.io.InputException;
import eigenlight.optics.Budget;
import eigenlight.optics.ChipDesign;
import eigenlight.optics.Detector;
import eigenlight.optics.DetectorNoise;
import eigenlight.optics.Feed;
import eigenlight.optics.Light;
import eigenlight.optics.Network;
import eigenlight.optics.Parameters;
import eigenlight.optics.Part;
import eigenlight.optics.SolveCost;
import eigenlight.train.Model;
import eigenlight.train.Recipe;
import eigenlight.train.Regressor;
import eigenlight.train.Solver;
import java.nio.file.Path;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.commons.math3.stat.descriptive.SummaryStatistics;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The physical budget, against closed forms in SI units. */
class LinkBudgetTest {
  private static final double ELECTRON = 1.602176634e-19;
  private static final Dataset DATA = Datasets.paper(2, 50).first(50);
  private static final Recipe BARELY = Recipe.best().restarts(1).steps(1);

  // In each of these meshes every path has the same loss, so the phases cannot change the total.
  @ParameterizedTest
  @CsvSource({
    // The mesh, and the couplers, multiports and shifters that each path passes.
    "'2 c[0] c[0] c[0] c[0] c[0]', 5, 0, 5",
    "4 u3, 0, 3, 3",
    "'4 c[0,2] u c[0,2]', 2, 1, 3"
  })
  void lossesAddInDecibels(String mesh, int couplers, int multiports, int shifters) {
    ChipDesign chip =
        ChipDesign.of(mesh)
            .lit(0, 1)
            .with(Budget.Key.LASER_MILLIWATTS, 10)
            .with(Budget.Key.FACET_LOSS_DB, 3)
            .with(Budget.Key.COUPLER_LOSS_DB, 0.2)
            .with(Budget.Key.MULTIPORT_LOSS_DB, 0.7)
            .with(Budget.Key.SHIFTER_LOSS_DB, 0.05);
    LinkBudget budget = budget(chip);
    double decibels = 6 + 0.2 * couplers + 0.7 * multiports + 0.05 * shifters;
    assertEquals(decibels, budget.lossDb(), 1e-3);
    double milliwatts = budget.detectors().doubleColumn("power mW").sum();
    assertEquals(10 * Math.pow(10, -decibels / 10), milliwatts, 1e-4);
  }

  @Test
  void aMergingLayerAndAModulatorEachPassTwoJunctions() {
    ChipDesign chip = ChipDesign.of("3 n").with(Budget.Key.JUNCTION_LOSS_DB, 0.3);
    Model model = BARELY.train(Network.of(2, chip), DATA);
    Model open = model.with(Parameters.neutral(model.network()));
    // With all phases zero, two of the three inputs' power leaves through the ports.
    assertEquals(4 * 0.3 + 10 * Math.log10(1.5), LinkBudget.of(open, DATA.test()).lossDb(), 1e-3);
  }

  @Test
  void aChipWithNoBudgetHasItsLossAndHeaterPowerAndNoInventedLaser() {
    LinkBudget budget = budget(ChipDesign.clements(4));
    assertEquals(0, budget.lossDb());
    assertEquals(12 * 10.2, budget.cost().staticMilliwatts(), 1e-9);
    assertTrue(Double.isNaN(milliwatts(budget)) && Double.isNaN(budget.leastSignalToNoiseDb()));
    assertFalse(budget.toString().contains("NaN"), budget::toString);
  }

  @ParameterizedTest
  @CsvSource({"0, -250, 32", "20, -250, 32", "0, -130, 32", "0, -250, 4"})
  void readingsScatterAsEachSourceOfNoiseDoes(double picoamps, double rin, int bits) {
    ChipDesign chip =
        ChipDesign.of("2 c")
            .lit(0)
            .with(Budget.Key.LASER_MILLIWATTS, 2)
            .with(Budget.Key.FACET_LOSS_DB, 5)
            .with(Budget.Key.RESPONSIVITY, 0.8)
            .with(Budget.Key.BANDWIDTH_HERTZ, 1e10)
            .with(Budget.Key.NOISE_CURRENT, picoamps)
            .with(Budget.Key.INTENSITY_NOISE, rin)
            .with(Budget.Key.ADC_BITS, bits);
    // Each port gets half of 2 mW, less 10 dB.
    double amps = 0.8 * 1e-4;
    double perHertz =
        2 * ELECTRON * amps + Math.pow(1e-12 * picoamps, 2) + Math.pow(10, rin / 10) * amps * amps;
    double step = 2 * amps / Math.pow(2, bits);
    double relative = Math.sqrt(perHertz * 1e10 + step * step / 12) / amps;
    assertEquals(-20 * Math.log10(relative), budget(chip).leastSignalToNoiseDb(), 1e-3);

    Regressor regressor = neutral(Network.of(1, 1, chip).with(Detector.RATIO));
    VirtualChip simulated = VirtualChip.of(chip, 1).withFlaws(Flaws.none());
    SummaryStatistics answers = new SummaryStatistics();
    SummaryStatistics watts = new SummaryStatistics();
    for (int row = 0; row < 4000; row++) {
      answers.addValue(regressor.predict(row)[0]);
      watts.addValue(simulated.read(new double[2])[0]);
    }
    assertEquals(1e-4, watts.getMean(), rin > -250 || bits < 32 ? 3e-7 : 1e-7);
    assertEquals(1, answers.getStandardDeviation() / answers.getMean() / relative, 0.04);
    assertEquals(1, watts.getStandardDeviation() / watts.getMean() / relative, 0.04);
  }

  // The phase goes as V², so a step ΔV at V moves it by 2π·V·ΔV / Vπ². Over phases from 0 to 2π the
  // mean of V² is Vπ², and a rounding error's root mean square is a step over √12.
  @ParameterizedTest
  @CsvSource({"6", "8", "12"})
  void phaseErrorsAreThoseOfEvenStepsInVoltage(int bits) {
    ChipDesign chip =
        ChipDesign.of("2 c").lit(0).withHeaters(2, 400, 3).with(Budget.Key.DAC_BITS, bits);
    Regressor regressor = heaterZeroFed(chip);
    double[] rows = new Random(1).doubles(20_000, -40, 40).toArray();
    Light light = regressor.light(rows);
    double squares = 0;
    for (int row = 0; row < rows.length; row++) {
      double miss = phase(light, row) - regressor.inputs(rows[row])[0];
      squares += Math.pow(Math.IEEEremainder(miss, 2 * Math.PI), 2) / rows.length;
    }
    double step = 3 / (Math.pow(2, bits) - 1);
    assertEquals(1, Math.sqrt(squares) / (2 * Math.PI * step / 2 / Math.sqrt(12)), 0.02);
  }

  // Two bits up to 2.4 V give 0, 0.8, 1.6 and 2.4 V, and so 0, 0.16, 0.64 and 1.44 times π.
  @ParameterizedTest
  @CsvSource({
    "0.03, 0",
    "0.05, 0.16",
    "2.9, 0.64",
    "1.1, 1.44",
    "1.71, 1.44",
    "1.73, 0",
    "-0.1, 0"
  })
  void aHeaterTakesOnlyItsDacsVoltagesAndNoneAboveTheRating(double asked, double given) {
    ChipDesign chip =
        ChipDesign.of("2 c").lit(0).withHeaters(2, 400, 2.4).with(Budget.Key.DAC_BITS, 2);
    Regressor fed = heaterZeroFed(chip);
    Parameters held = Parameters.neutral(fed.network()).with(Part.PHASES, asked * Math.PI);
    Network fields = Network.of(1, 1, chip.modulated()).with(Feed.LINEAR);
    Parameters shared =
        Parameters.neutral(fields)
            .with(Part.BIAS, new double[] {1, 0})
            .with(Part.PHASES, asked * Math.PI);
    for (Parameters parameters : new Parameters[] {held, shared}) {
      double miss = phase(fed.with(parameters).light(0), 0) - given * Math.PI;
      assertEquals(0, Math.IEEEremainder(miss, 2 * Math.PI), 1e-5);
    }
  }

  @Test
  void theSimulatedChipHasTheLossesAndTheDac() {
    ChipDesign chip =
        ChipDesign.of("2 m")
            .lit(0)
            .withHeaters(2, 400, 2.4)
            .with(Budget.Key.DAC_BITS, 2)
            .with(Budget.Key.LASER_MILLIWATTS, 100)
            .with(Budget.Key.FACET_LOSS_DB, 3)
            .with(Budget.Key.COUPLER_LOSS_DB, 2);
    double[] watts = VirtualChip.of(chip, 1).withFlaws(Flaws.none()).read(new double[] {0, 1.4});
    // 1.4 V becomes 1.6 V, and 10 dB are lost.
    assertEquals(0.01 * Math.pow(Math.sin(0.64 * Math.PI / 2), 2), watts[0], 1e-6);
    assertEquals(0.01 * Math.pow(Math.cos(0.64 * Math.PI / 2), 2), watts[1], 1e-6);
  }

  @Test
  void theAbsorberIsHalfBleachedAtItsSaturationPower() {
    ChipDesign chip =
        ChipDesign.of("2 a c")
            .lit(0)
            .with(Budget.Key.LASER_MILLIWATTS, 20)
            .with(Budget.Key.FACET_LOSS_DB, 10)
            .with(Budget.Key.SATURATION_MILLIWATTS, 2);
    assertEquals(20 - 10 * Math.log10(1 - 0.852 - 0.088 / 2), budget(chip).lossDb(), 1e-3);
  }

  @Test
  void timeAndEnergyAddUpFromTheirParts() {
    LinkBudget budget = budget(ChipDesign.clements(4).with(Budget.Key.LASER_MILLIWATTS, 10));
    int multiplications = 12 * 3 + 4 * 2;
    double flight = 8 * 300e-6 * 4.2 / 299_792_458;
    double seconds = 70e-6 + 0.5e-6 + multiplications * 1e-9 + flight;
    double electronics = (12 * 1e-3 + 4 * 10e-3) * seconds + multiplications * 4.6e-12;
    assertEquals(seconds, budget.cost().seconds(), 1e-15);
    assertEquals(electronics, budget.cost().electronicsJoules(), 1e-15);
    assertEquals(electronics + (12 * 10.2e-3 + 0.1) * seconds, budget.joules(), 1e-15);
    assertTrue(budget.toString().contains("90 ps"), budget::toString);
  }

  @Test
  void everyPassWaitsForItsShiftersAndPaysForSettingThem() {
    ChipDesign chip =
        ChipDesign.clements(4)
            .watched(3, 0)
            .with(Budget.Key.STATIC_MILLIWATTS, 0)
            .with(Budget.Key.SWITCHING_PICOJOULES, 2);
    Model model = BARELY.train(Network.of(2, chip).withPasses(3), DATA);
    SolveCost cost = LinkBudget.of(model, DATA.test()).cost();
    // Each heater sees 3 elements and the 0, 2 and 4 powers before, and the answer sees 6 powers.
    int multiplications = 12 * (3 + 5 + 7) + 2 * 6;
    double flight = 8 * 300e-6 * 4.2 / 299_792_458;
    assertEquals(3 * (70e-6 + 0.5e-6 + flight) + multiplications * 1e-9, cost.seconds(), 1e-15);
    assertEquals(3 * 12 * 2e-12, cost.shifterJoules(), 1e-18);
  }

  @ParameterizedTest
  @CsvSource({"1, 0", "2, 1", "4, 2", "5, 3"})
  void theTreeThatSplitsTheLaserLosesAtEachLevel(int lit, int levels) {
    ChipDesign chip =
        ChipDesign.of("6 m2")
            .lit(0, IntStream.range(1, lit).toArray())
            .with(Budget.Key.LASER_MILLIWATTS, 10)
            .with(Budget.Key.TREE_LOSS_DB, 0.5);
    LinkBudget budget = budget(chip);
    assertEquals(0.5 * levels, budget.lossDb(), 1e-3);
    double milliwatts = budget.detectors().doubleColumn("power mW").sum();
    assertEquals(10 * Math.pow(10, -0.05 * levels), milliwatts, 1e-4);
  }

  @Test
  void aChipThatNamesNoLaserNoiseOrConverterKeepsItsAnswersAndClaimsNoIdealOnes() {
    ChipDesign chip = ChipDesign.of("2 c").lit(0).with(Budget.Key.LASER_MILLIWATTS, 100);
    assertEquals(0, DetectorNoise.of(chip).relative());
    // Half of full scale on 12 bits, and −140 dB/Hz over 1 MHz. Shot noise is far below both.
    double variance = 4 / (12 * Math.pow(4096, 2)) + 1e-8;
    assertEquals(-10 * Math.log10(variance), budget(chip).leastSignalToNoiseDb(), 0.01);
  }

  @Test
  void aModelThatIsNoBetterThanAConstantHoldsNoBits() {
    Model model = BARELY.train(Network.of(2, ChipDesign.clements(4)), DATA);
    LinkBudget budget = LinkBudget.of(model.with(Parameters.neutral(model.network())), DATA.test());
    assertEquals(0, budget.bits());
    assertTrue(budget.toString().contains("under one bit"), budget::toString);
  }

  @Test
  void aFeedOfFieldsCannotTrainPastTheLaserOrClaimItsPower() {
    ChipDesign lit = ChipDesign.paper().with(Budget.Key.LASER_MILLIWATTS, 10);
    Recipe paper = Recipe.paper().epochs(1);
    for (ChipDesign chip :
        new ChipDesign[] {lit, ChipDesign.paper().with(Budget.Key.DAC_BITS, 8)}) {
      Network network = Network.of(2, chip);
      assertTrue(
          assertThrows(InputException.class, () -> paper.train(network, DATA))
              .getMessage()
              .contains("feed of fields"));
    }
    Model model = paper.train(Network.of(2, ChipDesign.paper()), DATA);
    Model moved = model.with(Parameters.of(model.network().with(lit), model.parameters().flat()));
    LinkBudget budget = LinkBudget.of(moved, DATA.test());
    assertTrue(Double.isNaN(milliwatts(budget)) && budget.lossDb() > 8, budget::toString);
  }

  @Test
  void trainingUnderDimLightBeatsTrainingThatIgnoresIt() {
    Dataset data = Datasets.signed(2, 2000);
    ChipDesign dim = ChipDesign.clements(4).with(Budget.Key.LASER_MILLIWATTS, 2e-4);
    Recipe recipe = Recipe.best().restarts(1).steps(3000);
    Model blind = recipe.train(Network.of(2, ChipDesign.clements(4)), data);
    blind = blind.with(Parameters.of(blind.network().with(dim), blind.parameters().flat()));
    double aware = recipe.train(Network.of(2, dim), data).evaluate(data.test()).rmse();
    assertTrue(aware < 0.8 * blind.evaluate(data.test()).rmse(), () -> "RMSE " + aware);
  }

  @Test
  void sixModesGiveFourPercentAndTheSavedModelGivesTheErrorThatItReported(@TempDir Path folder) {
    Dataset data = Datasets.signed(3, 10_000);
    Network network = Network.of(3, ChipDesign.load("data/chips/foundry.json"));
    assertEquals("6 m6", network.mesh().toString());
    Model trained = Recipe.best().restarts(1).steps(5000).train(network, data);
    trained.save(folder.resolve("model.json"));
    Model model = Model.load(folder.resolve("model.json"));
    assertEquals(trained.origin().validationRmse(), model.evaluate(data.validation()).rmse());
    double reported = LinkBudget.of(trained, data.test()).error();
    assertTrue(reported < 0.04, () -> "error " + reported);
    Solver solver = Solver.of(model, "saved");
    double squares =
        solver.run(data.test().stream().map(solver::plan).toList()).stream()
            .mapToDouble(solution -> Math.pow(solution.relativeError(), 2))
            .sum();
    assertEquals(reported, Math.sqrt(squares / data.test().size()), 0.01 * reported);
  }

  private static double milliwatts(LinkBudget budget) {
    return budget.detectors().doubleColumn("power mW").getDouble(0);
  }

  private static LinkBudget budget(ChipDesign chip) {
    return LinkBudget.of(BARELY.train(Network.of(2, chip), DATA), DATA.test());
  }

  // From one number to one, with no weight and no phase.
  private static Regressor neutral(Network network) {
    Examples rows = Examples.of(new double[][] {{-1}, {1}}, new double[] {0, 1});
    Regressor regressor = BARELY.fit(network, rows, rows);
    return regressor.with(Parameters.neutral(regressor.network()));
  }

  private static Regressor heaterZeroFed(ChipDesign chip) {
    Regressor regressor = neutral(Network.of(1, 1, chip));
    return regressor.with(regressor.parameters().with(Part.WEIGHTS, new double[] {1, 0}));
  }

  // In "2 c" with input 0 lit, port 0 has heater 0's phase.
  private static double phase(Light light, int row) {
    return Math.atan2(light.im(1, row, 0), light.re(1, row, 0));
  }
}
