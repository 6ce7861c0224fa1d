package eigenlight.chip.fit;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import eigenlight.optics.ChipDesign;
import eigenlight.optics.ChipDesign.Cell;
import eigenlight.optics.Mesh;
import eigenlight.optics.Nonlinearities;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The fit's derivatives and symmetries, against finite differences and brute force. */
class FitTest {
  static List<ChipDesign> designs() {
    return List.of(
        ChipDesign.paper(),
        ChipDesign.clements(6),
        ChipDesign.of("5 m5").lit(1, 2).withCell(ChipDesign.Cell.SYMMETRIC),
        ChipDesign.of(Mesh.reck(4)).switched(),
        ChipDesign.of("3 u").switched(),
        ChipDesign.of("4 c2 a w1 c1").lit(0, 2).with(Nonlinearities.selfPhaseModulation(0.004)));
  }

  private static FittedChip randomDevice(ChipDesign design, SplittableRandom random) {
    FittedChip device = FittedChip.of(design).withDeadHeaters(Set.of(2));
    for (ParameterGroup group : ParameterGroup.values()) {
      double width = group == ParameterGroup.OFFSETS ? 3 : Math.min(group.width, 0.2);
      device =
          device.with(group, random.doubles(device.get(group).length, -width, width).toArray());
    }
    return device;
  }

  private static Observations readings(FittedChip device, SplittableRandom random, boolean now) {
    ChipDesign design = device.design();
    double[][] drives = new double[70][];
    double[][] watts = new double[70][];
    List<List<Integer>> lit = new ArrayList<>();
    for (int i = 0; i < 70; i++) {
      drives[i] = random.doubles(design.heaters(), 0, 2.4).toArray();
      lit.add(design.isSwitched() ? List.of(i % 2, 2) : design.lit());
      watts[i] = device.watts(device.phases(drives[i]), lit.get(i));
    }
    double[] ages = IntStream.range(0, 70).mapToDouble(i -> now ? 0 : -i / 70.0).toArray();
    double[] means = new double[design.ports()];
    Arrays.setAll(means, p -> Arrays.stream(watts).mapToDouble(row -> row[p]).average().orElse(0));
    return new Observations(design, drives, lit, watts, ages, now ? 0 : 23, means);
  }

  @ParameterizedTest
  @MethodSource("designs")
  void theVectorFitPredictsWhatTheTwinDoes(ChipDesign design) {
    SplittableRandom random = new SplittableRandom(1);
    FittedChip device = randomDevice(design, random);
    Observations readings = readings(device, random, true);
    assertEquals(0, Residuals.of(device, readings).error(), 2e-5);
    FittedChip back =
        HeaterBatch.uncentred(device, HeaterBatch.centred(device, readings), readings);
    assertArrayEquals(device.values(), back.values(), 1e-12);
  }

  @ParameterizedTest
  @MethodSource("designs")
  void everyGroupsGradientMatchesCentralDifferences(ChipDesign design) {
    SplittableRandom random = new SplittableRandom(2);
    Observations readings = readings(randomDevice(design, random), random, false);
    FittedChip device = randomDevice(design, random);
    Misfit misfit = new Misfit(device, readings, true, true);
    double[] values = HeaterBatch.centred(device, readings);
    double[] gradient = new double[values.length];
    misfit.all(values, gradient);
    for (ParameterGroup group : ParameterGroup.values()) {
      // Along the group's own gradient, with a random weight on each member.
      double[] direction = new double[values.length];
      double slope = 0;
      double length = 0;
      for (int place : device.layout.places(group)) {
        direction[place] = gradient[place] * random.nextDouble(0.2, 1);
        slope += direction[place] * gradient[place];
        length = Math.hypot(length, direction[place]);
      }
      if (device.layout.places(group).length > 0) {
        assertTrue(slope > 0, group + " has no effect");
        double step = Math.min(2e-3 / slope, 0.01 / length);
        double rise = misfit.all(moved(values, step, direction), null);
        rise -= misfit.all(moved(values, -step, direction), null);
        assertEquals(2 * step * slope, rise, 0.03 * step * slope + 3e-5, group.name());
      }
    }
  }

  private static double[] moved(double[] values, double step, double[] direction) {
    return IntStream.range(0, values.length)
        .mapToDouble(i -> values[i] + step * direction[i])
        .toArray();
  }

  @ParameterizedTest
  @MethodSource("designs")
  void spareHeatersCanBeStoodInForAndUnseenOnesDoNothing(ChipDesign design) {
    SplittableRandom random = new SplittableRandom(3);
    FittedChip device = FittedChip.of(design);
    List<List<Integer>> lit =
        design.isSwitched() ? List.of(List.of(0), List.of(1, 2)) : List.of(design.lit());
    HiddenPhases hidden = HiddenPhases.of(design, lit);
    double[] phases = random.doubles(design.heaters(), -3, 3).toArray();
    double[] same = hidden.withoutSpares(phases);
    for (int heater = 0; heater < phases.length; heater++) {
      double[] nudged = phases.clone();
      nudged[heater] += 2;
      double change = 0;
      for (List<Integer> inputs : lit) {
        double[] watts = device.watts(phases, inputs);
        assertArrayEquals(watts, device.watts(same, inputs), 2e-3);
        double[] after = device.watts(nudged, inputs);
        change +=
            IntStream.range(0, watts.length)
                .mapToDouble(p -> Math.abs(after[p] / watts[p] - 1))
                .sum();
      }
      assertEquals(change > 1e-3, hidden.isSeen(heater), "heater " + heater + ": " + change);
      assertTrue(!hidden.isSpare(heater) || same[heater] == 0);
    }
  }

  @Test
  void theCountsOfVisiblePhasesAreThoseOfTheTheory() {
    // The paper's chip hides one phase for each input, and one for each of its five layers.
    assertEquals(53 - 14, needed(ChipDesign.paper(), List.of(ChipDesign.paper().lit())));
    // A unitary has n² parameters, of which 2n − 1 are phases of its inputs and ports.
    List<List<Integer>> singly = IntStream.range(0, 8).mapToObj(List::of).toList();
    ChipDesign mesh = ChipDesign.of("8 m8").switched();
    assertEquals(7 * 7, needed(mesh, singly));
    assertFalse(HiddenPhases.of(mesh, singly).areCoherent(List.of(0, 1)));
    assertTrue(
        HiddenPhases.of(mesh, List.of(List.of(0, 2), List.of(2, 1))).areCoherent(List.of(0, 1)));
  }

  private static long needed(ChipDesign design, List<List<Integer>> lit) {
    HiddenPhases hidden = HiddenPhases.of(design, lit);
    return IntStream.range(0, design.heaters()).filter(heater -> !hidden.isSpare(heater)).count();
  }

  @Test
  void onlyLoopsWithNoHeaterHaveAFixedPhase() {
    ChipDesign mesh = ChipDesign.of("4 m4").lit(0);
    for (ChipDesign design : List.of(mesh, mesh.withCell(Cell.AFTER), ChipDesign.paper())) {
      assertEquals(0, FittedChip.of(design).get(ParameterGroup.FIXED_PHASES).length);
    }
    // Two lit inputs meet in a symmetric cell's first coupler, with no heater before it.
    ChipDesign cell = ChipDesign.of("2 m1").lit(0, 1).withCell(Cell.SYMMETRIC);
    FittedChip turned = FittedChip.of(cell).with(ParameterGroup.FIXED_PHASES, 0.7);
    double[] watts = turned.watts(new double[] {Math.PI / 2, 0}, cell.lit());
    assertEquals(2 * 256 * Math.cos(0.7), Math.abs(watts[0] - watts[1]), 1e-3);
  }

  @Test
  void aRandomMultiportKeepsAllItsLight() {
    FittedChip device = FittedChip.of(ChipDesign.of("5 u").lit(0, 1, 3));
    double[] values = device.values();
    SplittableRandom random = new SplittableRandom(5);
    device.layout.optics.multiports.get(0).randomise(values, random);
    double[] watts = device.with(values).watts(random.doubles(5, 0, 6).toArray(), List.of(0, 1, 3));
    assertEquals(3 * 256, Arrays.stream(watts).sum(), 1e-2);
  }

  @Test
  void theThreeKindsOfNoiseAreToldApart() {
    SplittableRandom random = new SplittableRandom(4);
    Noise truth = new Noise(1e-6, 2e-5, 1e-4);
    double[] amplitudes = random.doubles(4000).map(u -> Math.sqrt(-Math.log(u))).toArray();
    double[] errors =
        Arrays.stream(amplitudes).map(a -> truth.deviation(a) * random.nextGaussian()).toArray();
    Noise found = Noise.of(amplitudes, errors);
    for (double amplitude : new double[] {0.1, 0.5, 2}) {
      assertEquals(1, found.deviation(amplitude) / truth.deviation(amplitude), 0.12);
    }
  }

  @Test
  void theMinimiserFindsTheFloorOfRosenbrocksValley() {
    double[] point = {-1.2, 1};
    Lbfgs.minimise(
        (p, gradient) -> {
          double off = p[1] - p[0] * p[0];
          gradient[0] = -400 * p[0] * off - 2 * (1 - p[0]);
          gradient[1] = 200 * off;
          return 100 * off * off + Math.pow(1 - p[0], 2);
        },
        point,
        new double[] {0.01, 0.01},
        1000,
        1e-14,
        0);
    assertArrayEquals(new double[] {1, 1}, point, 1e-4);
  }
}
