package eigenlight;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.jr.ob.JSON;
import eigenlight.chip.Calibration;
import eigenlight.chip.Chip;
import eigenlight.chip.Flaw;
import eigenlight.chip.Flaws;
import eigenlight.chip.Reading;
import eigenlight.chip.ReadingLog;
import eigenlight.chip.TunedModel;
import eigenlight.chip.Twin;
import eigenlight.chip.VirtualChip;
import eigenlight.data.SymmetricMatrix;
import eigenlight.instruments.Loopback;
import eigenlight.instruments.MeterModel;
import eigenlight.instruments.VirtualBench;
import eigenlight.optics.ChipDesign;
import eigenlight.train.Model;
import eigenlight.train.Regressor;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that release 66e33c4 wrote, against the answers that it gave, and the Java in its docs. */
class SecondReleaseTest {
  private static final Path RELEASED = Path.of("lib", "test", "released", "66e33c4");

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"mzi", "multiport", "switched", "foundry", "reck", "mixed", "clements-8"})
  void aChipFileOpensAndASeedIsStillTheSameChip(String name) throws IOException {
    ChipDesign design = ChipDesign.load(RELEASED.resolve("chip-" + name + ".json"));
    Flaws doubled = Flaws.typical().times(2).with(Flaw.DRIFT, 0.5);
    Chip typical = VirtualChip.of(design, 1);
    Chip altered = VirtualChip.of(design, 1103).withDeadHeaters(2).withFlaws(doubled);
    for (int i = 0; i < 2; i++) {
      double[] settings = settings(design, i);
      assertClose(numbers("chips", name, "1", i), typical.read(settings), 1e-12);
      assertClose(numbers("chips", name, "1103", i), altered.read(settings), 1e-12);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"mzi", "multiport", "switched", "milliamps"})
  void aTwinGivesItsOldAnswersBeforeAndAfterItIsSavedAgain(String name) throws IOException {
    Twin old = Twin.load(RELEASED.resolve("twin-" + name + ".json"));
    old.save(folder.resolve("again.json"));
    for (Twin twin : List.of(old, Twin.load(folder.resolve("again.json")))) {
      assertEquals(((Number) answer("twins", name, "error")).doubleValue(), twin.error(), 1e-9);
      assertEquals(answer("twins", name, "readings"), twin.readings());
      for (int i = 0; i < 2; i++) {
        double[] watts = twin.predict(settings(twin.design(), i));
        assertClose(numbers("twins", name, "watts", i), watts, 3e-5);
      }
      if (twin.design().isSwitched()) {
        double[] watts = twin.predict(settings(twin.design(), 0), List.of(0));
        assertClose(numbers("twins", name, "wattsFromInput0"), watts, 3e-5);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"signed", "hardware"})
  void aModelGivesItsOldAnswersBeforeAndAfterItIsSavedAgain(String name) throws IOException {
    Model old = Model.load(RELEASED.resolve("model-" + name + ".json"));
    old.save(folder.resolve("again.json"));
    for (Model model : List.of(old, Model.load(folder.resolve("again.json")))) {
      for (int i = 0; i < 3; i++) {
        assertClose(numbers("models", name, i), model.solve(matrix(i)).predicted(), 1e-4);
      }
    }
  }

  @Test
  void aTunedModelGivesItsOldAnswersAndVolts() throws IOException {
    TunedModel old = TunedModel.load(RELEASED.resolve("tuned.json"));
    old.save(folder.resolve("again.json"));
    for (TunedModel tuned : List.of(old, TunedModel.load(folder.resolve("again.json")))) {
      for (int i = 0; i < 3; i++) {
        assertClose(numbers("tuned", "eigenvalues", i), tuned.solve(matrix(i)).predicted(), 1e-3);
        assertClose(numbers("tuned", "volts", i), tuned.volts(matrix(i)), 1e-3);
      }
    }
  }

  @Test
  void aRegressorGivesItsOldAnswers() throws IOException {
    Regressor old = Regressor.load(RELEASED.resolve("regressor.json"));
    old.save(folder.resolve("again.json"));
    for (Regressor regressor : List.of(old, Regressor.load(folder.resolve("again.json")))) {
      assertClose(numbers("regressor", 0), regressor.predict(0.5, 0.25), 1e-4);
      assertClose(numbers("regressor", 1), regressor.predict(-0.3, 0.09), 1e-4);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"mzi", "switched"})
  void aLogOpensAndResumes(String name) throws IOException {
    Path old = RELEASED.resolve("readings-" + name + ".csv");
    List<Reading> whole = ReadingLog.load(old).readings();
    assertEquals(80, whole.size());
    assertTrue(Calibration.fit(ReadingLog.load(old)).error() < 0.02);

    Path file = folder.resolve("readings.csv");
    Files.write(file, Files.readAllLines(old).subList(0, 5 + 30));
    Chip chip = VirtualChip.of(ChipDesign.load(RELEASED.resolve("chip-" + name + ".json")), 1);
    try (ReadingLog log = ReadingLog.open(folder, chip, "calibration with 80 readings, seed 1")) {
      assertEquals(30, log.resumed());
      whole.forEach(reading -> log.read(reading.settings(), reading.lit()));
    }
    List<Reading> resumed = ReadingLog.load(file).readings();
    assertArrayEquals(whole.get(29).watts(), resumed.get(29).watts());
    assertArrayEquals(whole.get(79).settings(), resumed.get(79).settings());
  }

  /** All of it must compile. What trains or tunes for long is left to the tests of today's docs. */
  @Test
  void theJavaInItsDocsAndNotebooksCompilesAndRuns() throws Exception {
    String programs =
        Files.readString(RELEASED.resolve("Programs.java.txt"))
            .replaceAll("\"(out/|mine.pdf|bench.json)", "\"" + folder + "/$1");
    Path source = folder.resolve("Programs.java");
    String imports =
        Files.readString(Path.of("lib/imports.jsh")).replaceAll("(?m)^(?!import ).*", "");
    Files.writeString(source, imports + programs);
    ByteArrayOutputStream errors = new ByteArrayOutputStream();
    String[] javac = {"-proc:none", "-encoding", "UTF-8", source.toString()};
    int status = ToolProvider.getSystemJavaCompiler().run(null, null, errors, javac);
    assertEquals(0, status, errors.toString(StandardCharsets.UTF_8));

    try (URLClassLoader here = new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
      Class<?> type = here.loadClass("Programs");
      assertEquals(Math.sin(1.5), (Double) run(type, "chips").get(0), 0.05);
      run(type, "figures");
      assertTrue(Files.size(folder.resolve("mine.pdf")) > 1000);
      double[] watts = (double[]) run(type, "calibrationOfAMesh").get(0);
      assertEquals(0.25, watts[0] / Arrays.stream(watts).sum(), 0.02);
      run(type, "labEmulator");
      try (VirtualBench bench =
          VirtualBench.start(VirtualChip.of(1), MeterModel.N774X, Loopback::new)) {
        bench.save(folder.resolve("bench.json"));
        assertEquals(4, ((double[]) run(type, "labOnResistors").get(0)).length);
        assertEquals(2.11, bench.peakVolts(), 1e-3);
      }
    }
  }

  /** Runs one of the programs, and returns what the shell would have printed. */
  private static List<?> run(Class<?> type, String name) throws ReflectiveOperationException {
    Constructor<?> constructor = type.getDeclaredConstructor();
    Method program = type.getDeclaredMethod(name);
    Field shown = type.getDeclaredField("shown");
    List.of(constructor, program, shown).forEach(member -> member.setAccessible(true));
    Object programs = constructor.newInstance();
    program.invoke(programs);
    return (List<?>) shown.get(programs);
  }

  private static double[] settings(ChipDesign design, int seed) {
    return new Random(seed).doubles(design.heaters(), 0, 2.8).toArray();
  }

  private static SymmetricMatrix matrix(int index) throws IOException {
    return SymmetricMatrix.parse((String) answer("matrices", index));
  }

  /** The stored answer under these keys and indices. */
  private static Object answer(Object... path) throws IOException {
    Object found = JSON.std.anyFrom(RELEASED.resolve("answers.json").toFile());
    for (Object step : path) {
      found = step instanceof Integer i ? ((List<?>) found).get(i) : ((Map<?, ?>) found).get(step);
    }
    return Objects.requireNonNull(found);
  }

  private static double[] numbers(Object... path) throws IOException {
    return ((List<?>) answer(path)).stream().mapToDouble(n -> ((Number) n).doubleValue()).toArray();
  }

  /** Within this share of the largest expected value. */
  private static void assertClose(double[] expected, double[] actual, double share) {
    double largest = Arrays.stream(expected).map(Math::abs).max().orElseThrow();
    assertArrayEquals(expected, actual, share * largest);
  }
}
