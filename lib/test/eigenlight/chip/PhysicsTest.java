package eigenlight.chip;

import static eigenlight.chip.Chip.HEATERS;
import static eigenlight.chip.Chip.PORTS;
import static eigenlight.chip.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import eigenlight.data.Dataset;
import eigenlight.data.Datasets;
import eigenlight.data.Samples;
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
import org.junit.jupiter.api.Test;

/** Holds three separately written models against each other: the engine, the twin and the chip. */
class PhysicsTest {
  private static final Dataset DATA = Datasets.paper(4, 200);
  private static final Samples MATRICES = DATA.test().first(10);
  private static final Model MODEL =
      Recipe.best().restarts(1).epochs(20).train(Networks.paperChip(4).withFieldLimit(16), DATA);

  /** A device with every term drawn from its prior, or a narrower one where that is vague. */
  private static Device randomDevice(SplittableRandom random, Set<Integer> dead) {
    double[] values = new double[Term.TOTAL];
    for (Term term : Term.values()) {
      double width =
          switch (term) {
            case CROSSTALK -> 0.001;
            case EFFICIENCY, EFFICIENCIES, SAG -> 0.01;
            default -> Math.min(term.width, 1);
          };
      for (int i = 0; i < term.count; i++) {
        values[term.at(i)] = width * random.nextDouble(-1.5, 1.5);
      }
    }
    return new Device(values, dead, true);
  }

  private static double[] randomVolts(SplittableRandom random) {
    return random.doubles(HEATERS, 0, 3.3).toArray();
  }

  @Property(tries = 5, seed = "1")
  void slopesMatchCentralDifferences(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    Device device = randomDevice(random, Set.of(7));
    double[] volts = randomVolts(random);
    Device.Time time = new Device.Time(-0.3, true);
    double[][] slopes = new double[PORTS][Term.TOTAL];
    device.watts(volts, time, true, slopes);
    for (Term term : Term.values()) {
      for (int i = 0; i < term.count; i++) {
        double value = device.value(term, i);
        double[] above = device.with(term, i, value + 1e-7).watts(volts, time);
        double[] below = device.with(term, i, value - 1e-7).watts(volts, time);
        for (int port = 0; port < PORTS; port++) {
          double slope = (above[port] - below[port]) / 2e-7;
          assertEquals(
              slope, slopes[port][term.at(i)], 1e-5 * (1 + Math.abs(slope)), term + " " + i);
        }
      }
    }
  }

  @Property(tries = 60, seed = "1")
  void aTwinThatIsDrivenAgreesWithTheEngineWhicheverHeaterIsDead(
      @ForAll long seed, @ForAll @IntRange(max = HEATERS - 1) int dead) {
    Device device = randomDevice(new SplittableRandom(seed), Set.of(dead));
    Twin twin = new Twin("random", 3.3, device, Set.of(), List.of());
    TunedModel tuned = TunedModel.of(MODEL, twin);
    double[] engine =
        MODEL.with(tuned.hardware).evaluate(eigenlight.data.Samples.of(MATRICES)).predicted();
    assertArrayEquals(engine, tuned.evaluate(twin::predict, MATRICES).predicted(), 0.02);
    for (double[] volts : tuned.volts(MATRICES)) {
      assertEquals(0, volts[dead]);
      assertTrue(Arrays.stream(volts).allMatch(v -> v >= 0 && v <= 3.3));
    }
  }

  @Test
  void aFlawlessChipAgreesWithTheEngine() {
    Chip chip = VirtualChip.of(1).withFlaws(Flaws.none());
    double[] onChip = TunedModel.of(MODEL, VirtualChip.drawing()).predict(chip, MATRICES);
    assertArrayEquals(MODEL.evaluate(MATRICES).predicted(), onChip, 0.02);
  }

  @Test
  void aLowVoltageLimitIsKeptAndItsCostIsNamed() {
    Twin twin = new Twin("limited", 2.5, VirtualChip.drawing().device, Set.of(), List.of());
    TunedModel tuned = TunedModel.of(MODEL, twin);
    assertTrue(
        tuned.volts(MATRICES).stream().flatMapToDouble(Arrays::stream).allMatch(v -> v <= 2.5));
    assertEquals(HEATERS - 13, tuned.driver.shortHeaters().size());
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
    double[] volts = randomVolts(new SplittableRandom(1));
    for (Flaw flaw : Flaw.values()) {
      Flaws others = Flaws.typical().with(flaw, 0);
      Chip without = VirtualChip.of(1).withFlaws(others);
      Chip with = VirtualChip.of(1).withFlaws(others.with(flaw, 0.01));
      assertEquals(without.read(volts).length, with.read(volts).length);
      assertFalse(Arrays.equals(without.read(volts), with.read(volts)), flaw.name());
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
