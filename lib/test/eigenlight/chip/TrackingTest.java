package eigenlight.chip;

import static eigenlight.chip.Refusals.assertRefused;
import static eigenlight.chip.SmallMesh.CHIP;
import static eigenlight.chip.SmallMesh.DATA;
import static eigenlight.chip.SmallMesh.DESIGN;
import static eigenlight.chip.SmallMesh.TUNED;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import eigenlight.chip.fit.Noise;
import eigenlight.data.Evaluation;
import eigenlight.data.Samples;
import eigenlight.io.InputException;
import eigenlight.train.Models;
import eigenlight.train.Solution;
import eigenlight.train.Solver;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Changes a chip under a run. Either the answers stay right, or the run stops and says why. */
class TrackingTest {
  private static final Samples MATRICES = DATA.test().first(80);
  private static final List<Solver.Job> JOBS = MATRICES.stream().map(TUNED::plan).toList();
  private static final List<Solution> HEALTHY = MATRICES.stream().map(TUNED::solve).toList();

  @SuppressWarnings("UnnecessaryLambda") // The name reads better in each case than a reference.
  private static final Consumer<double[]> NOTHING = values -> {};

  /** {@code stop} is empty if the run reached its end. */
  private record Outcome(List<Solution> answers, String notes, String stop) {}

  private static Outcome run(Chip chip) {
    List<Solution> answers = new ArrayList<>();
    List<String> notes = new ArrayList<>();
    String stop = "";
    try {
      ChipRun.start(chip, TUNED.twin(), notes::add).solve(JOBS, order -> TUNED, answers::add);
    } catch (InputException e) {
      stop = String.valueOf(e.getMessage());
    }
    // Every answer that was given must be the one that the healthy chip gives, to within its noise.
    for (int i = 0; i < answers.size(); i++) {
      assertEquals(MATRICES.get(i), answers.get(i).matrix());
      double[] healthy = HEALTHY.get(i).predicted();
      for (int k = 0; k < healthy.length; k++) {
        assertEquals(healthy[k], answers.get(i).predicted()[k], 0.45, stop + notes);
      }
    }
    assertEquals(stop.isEmpty(), answers.size() == JOBS.size());
    return new Outcome(answers, String.join(" ", notes), stop);
  }

  /** Runs on the small mesh, whose wiring and meters change from reading {@code from} on. */
  private static Outcome run(int from, Consumer<double[]> wiring, Consumer<double[]> meters) {
    Chip chip = new AlteredChip(CHIP.rewound(), after(from, wiring), after(from, meters));
    return run(chip);
  }

  private static Evaluation evaluate(ChipRun run, TunedModel tuned, Samples matrices) {
    UnaryOperator<double[]> onChip = row -> run.answer(tuned.regressor(), row).outputs();
    return tuned.model().evaluate(matrices, rows -> TuningData.outputs(rows, onChip));
  }

  private static UnaryOperator<double[]> after(int from, Consumer<double[]> change) {
    AtomicInteger readings = new AtomicInteger();
    return values -> {
      if (readings.getAndIncrement() >= from) {
        change.accept(values);
      }
      return values;
    };
  }

  private static Consumer<double[]> swap(int one, int other) {
    return values -> {
      double held = values[one];
      values[one] = values[other];
      values[other] = held;
    };
  }

  private static Consumer<double[]> times(double factor) {
    return watts -> Arrays.setAll(watts, port -> factor * watts[port]);
  }

  private static void assertStops(String cause, int from, Outcome outcome) {
    assertTrue(outcome.stop.contains(cause), cause + ": " + outcome.stop);
    if (from == 0) {
      assertEquals(List.of(), outcome.answers, "a chip that is faulty from the start gives none");
    } else {
      assertTrue(outcome.answers.size() >= from - 10, "the sound answers are kept");
    }
  }

  private static void assertFollows(String change, Outcome outcome) {
    assertEquals("", outcome.stop);
    assertTrue(outcome.notes.contains(change), change + ": " + outcome.notes);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 30})
  void everyDeadOrSwappedHeaterIsNamedOrHarmless(int from) {
    for (int h = 0; h < DESIGN.heaters(); h++) {
      int heater = h;
      Outcome dead = run(from, volts -> volts[heater] = 0, NOTHING);
      if (!TUNED.twin().isSpare(heater)) {
        assertStops("heater " + heater + " no longer responds", from, dead);
      }
      if (heater > 0) {
        Outcome swapped = run(from, swap(heater - 1, heater), NOTHING);
        if (!TUNED.twin().isSpare(heater)) {
          assertStops("heaters " + (heater - 1) + " and " + heater, from, swapped);
        }
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 30})
  void aHalvedPortIsFollowedAndADeadOrSwappedOneIsNamed(int from) {
    for (int p = 0; p < DESIGN.ports(); p++) {
      int port = p;
      assertFollows("port " + port + " gets 0.", run(from, NOTHING, watts -> watts[port] /= 2));
      assertStops("port " + port + " has gone dark", from, run(from, NOTHING, w -> w[port] = 0));
      if (port > 0) {
        String ports = "ports " + (port - 1) + " and " + port;
        assertStops(ports, from, run(from, NOTHING, swap(port - 1, port)));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 30})
  void theLaserIsFollowedUntilItIsOff(int from) {
    assertFollows("0.7 times as strong", run(from, NOTHING, times(0.7)));
    assertFollows("arrives 12.", run(from, NOTHING, times(12.5)));
    assertStops("check the laser", from, run(from, NOTHING, times(0)));
    assertStops("finite power", from, run(from, NOTHING, times(Double.NaN)));
  }

  @Test
  void aNonlinearChipAtAnotherLaserPowerGetsARetrainedModel() {
    TunedModel tuned = TunedModel.of(Models.chip(4), TuningTest.Paper.TWIN).retrained(1);
    Samples test = Tuning.dataFor(tuned.model()).test().first(500);
    List<String> notes = new ArrayList<>();
    ChipRun run = ChipRun.start(TuningTest.Paper.CHIP.withLaser(0.4), tuned.twin(), notes::add);
    double rmse = evaluate(run, tuned, test).rmse();
    assertTrue(notes.toString().contains("retrained"), notes.toString());
    assertEquals(1, rmse / tuned.evaluate(TuningTest.Paper.CHIP.rewound(), test).rmse(), 0.1);
  }

  @Test
  void anotherChipIsRefusedAndOneThatDriftedOvernightIsFoundAgain() {
    assertStops("another chip", 0, run(CHIP.withSeed(2)));
    VirtualChip drifted = CHIP.withFlaws(Flaws.typical().with(Flaw.DRIFT, 0.1));
    for (int i = 0; i < 2000; i++) {
      drifted.read(new double[DESIGN.heaters()]);
    }
    assertFollows("phases have drifted", run(drifted));
  }

  @Test
  void aGlitchIsReadAgainAndAFlickeringLaserStopsTheRun() {
    AtomicInteger count = new AtomicInteger();
    Outcome glitch = run(0, NOTHING, watts -> watts[2] *= count.incrementAndGet() == 20 ? 3 : 1);
    assertEquals("", glitch.stop + glitch.notes);
    SplittableRandom random = new SplittableRandom(1);
    Outcome flicker = run(30, NOTHING, watts -> times(random.nextDouble(0.5, 1.5)).accept(watts));
    assertStops("calibrate and tune again", 30, flicker);
  }

  @Test
  void metersThatGrowNoisyStopTheRunAndKeepItStopped() {
    SplittableRandom random = new SplittableRandom(1);
    Consumer<double[]> noise =
        w -> Arrays.setAll(w, p -> w[p] * (1 + 0.04 * random.nextGaussian()));
    Solver solver = TUNED.on(new AlteredChip(CHIP.rewound(), v -> v, after(30, noise)));
    List<Solver.Job> jobs = DATA.test().first(200).stream().map(solver::plan).toList();
    assertRefused("tune again", () -> solver.run(jobs));
    assertRefused("tune again", () -> solver.run(jobs.subList(0, 20)));
  }

  /** A twin can make too little of its error at a dark port, which calibration seldom meets. */
  @Test
  void aNearlyDarkPortRaisesNoAlarm() {
    Twin twin = TuningTest.Paper.TWIN;
    Noise bold = new Noise(0, 1e-7, twin.noise.proportional());
    Twin sure = new Twin(twin.survey, twin.device, twin.range, twin.meanWatts, twin.error(), bold);
    AlteredChip counted = AlteredChip.counting(TuningTest.Paper.CHIP.rewound());
    Samples test = Tuning.dataFor(Models.chip(2)).test();
    TunedModel.of(Models.chip(2), sure).evaluate(counted, test);
    assertTrue(counted.readings < 1.035 * test.size(), counted.readings + " readings");
  }

  @Test
  void aHealthyChipRaisesNoAlarm() {
    AlteredChip counted = AlteredChip.counting(CHIP.rewound());
    List<String> notes = new ArrayList<>();
    Samples test = DATA.test();
    evaluate(ChipRun.start(counted, TUNED.twin(), notes::add), TUNED, test);
    assertEquals(List.of(), notes);
    assertTrue(counted.readings < 1.04 * test.size(), counted.readings + " readings");
  }

  @ParameterizedTest
  @CsvSource({"DRIFT, 0.02", "RANDOM_DRIFT, 0.02", "DRIFT, 0.1", "RANDOM_DRIFT, 0.1"})
  void driftIsFollowedAtLittleCost(Flaw kind, double radians) {
    VirtualChip drifting = CHIP.withFlaws(Flaws.typical().with(kind, radians));
    Samples test = DATA.test().first(4000);
    AlteredChip counted = AlteredChip.counting(drifting);
    double rmse = TUNED.evaluate(counted, test).rmse();
    double healthy = TUNED.model().evaluate(test).rmse();
    assertTrue(rmse < 1.15 * healthy, rmse + " against " + healthy);
    assertTrue(counted.readings < 1.1 * test.size(), counted.readings + " readings");
    double blind = TUNED.evaluateBlind(drifting.rewound(), test).rmse();
    assertTrue(blind > 1.05 * rmse, "the drift must matter: " + blind + " against " + rmse);
  }
}
