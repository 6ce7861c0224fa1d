package eigenlight.scripts;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.primitives.Doubles;
import eigenlight.Scripts;
import eigenlight.data.Families;
import eigenlight.data.SymmetricMatrix;
import eigenlight.optics.ChipDesign;
import eigenlight.optics.Hardware;
import eigenlight.optics.PlainModel;
import eigenlight.train.Models;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.math3.linear.MatrixUtils;
import org.apache.commons.math3.linear.RealMatrix;
import org.apache.commons.math3.linear.SingularValueDecomposition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tech.tablesaw.api.Table;

/** The light does the work: around it there is one affine map in, and one out. */
class SettingsTest {
  private static final int COUNT = 120;

  @TempDir Path folder;

  @Test
  void theAnswersFollowFromTheSettingsByLightAndTwoAffineMaps() throws IOException {
    List<SymmetricMatrix> matrices =
        Stream.generate(Families.normal(3, 40, 1)).limit(COUNT).toList();
    String text =
        matrices.stream().map(SymmetricMatrix::toString).collect(Collectors.joining("\n\n"));
    Files.writeString(folder.resolve("m.txt"), text);
    Scripts.run(folder, "solve", "m.txt", "--settings").assertSucceeded();
    List<String> lines = Files.readAllLines(folder.resolve("out/solve/settings.csv"));
    Table answers = Table.read().csv(folder.resolve("out/solve/eigenvalues.csv").toFile());
    ChipDesign chip = Models.signed(3).network().chip();
    int passes = Models.signed(3).network().passes();
    assertEquals(1 + COUNT * passes, lines.size());
    assertTrue(lines.get(0).startsWith("matrix,pass,shift,scale,element0,"), lines.get(0));
    assertTrue(lines.get(0).endsWith(",phase" + (chip.heaters() - 1)), lines.get(0));

    PlainModel optics = PlainModel.of(chip, Hardware.IDEAL);
    double[][] elements = new double[COUNT][];
    double[][] intensities = new double[COUNT][0];
    double[][] placedAnswers = new double[COUNT][3];
    for (int pass = 0; pass < passes; pass++) {
      double[][] known = new double[COUNT][];
      double[][] phases = new double[COUNT][];
      for (int m = 0; m < COUNT; m++) {
        double[] row = cells(lines.get(1 + m * passes + pass));
        assertArrayEquals(new double[] {m + 1, pass + 1}, Arrays.copyOf(row, 2));
        elements[m] = Arrays.copyOfRange(row, 4, 10);
        known[m] = Doubles.concat(elements[m], intensities[m]);
        phases[m] = Arrays.copyOfRange(row, 10, row.length);
        double[] powers =
            Arrays.stream(optics.ports(phases[m])).mapToDouble(PlainModel::power).toArray();
        intensities[m] = Doubles.concat(intensities[m], powers);
      }
      // The engine's powers, which the later phases follow, are in single precision.
      assertEquals(0, missOfTheBestAffineMap(known, phases), pass == 0 ? 1e-5 : 1e-4);
    }
    for (int m = 0; m < COUNT; m++) {
      double[] row = cells(lines.get(1 + m * passes));
      double[] placed = SymmetricMatrix.ofUpper(elements[m]).eigenvalues();
      for (int i = 0; i < 3; i++) {
        assertEquals(
            answers.doubleColumn("exact").get(3 * m + i), row[2] + row[3] * placed[i], 1e-9);
        placedAnswers[m][i] = (answers.doubleColumn("predicted").get(3 * m + i) - row[2]) / row[3];
      }
      assertArrayEquals(
          placedAnswers[m], Models.signed(3).regressor().outputs(intensities[m]), 1e-3);
    }
    assertEquals(0, missOfTheBestAffineMap(intensities, placedAnswers), 1e-3);
    // With the light left out, no affine map comes close.
    assertTrue(missOfTheBestAffineMap(elements, placedAnswers) > 0.5);
  }

  @Test
  void matricesOfSeveralOrdersShareOneTable() throws IOException {
    String file = Path.of("data/matrices.csv").toAbsolutePath().toString();
    Scripts.run(folder, "solve", file, "--settings").assertSucceeded();
    Table table = Table.read().csv(folder.resolve("out/solve/settings.csv").toFile());
    assertEquals(3, table.column("matrix").countUnique());
    int ofTheLargest = Models.signed(4).network().passes();
    assertEquals(table.rowCount() - ofTheLargest, table.column("element9").countMissing());
    assertEquals(0, table.column("phase0").countMissing() + table.column("pass").countMissing());
  }

  @Test
  void vectorsComeInTheUsersBasisWithTheirImaginaryParts() throws IOException {
    // The second is a Pauli matrix after its Hermitian part is taken. Its vectors are (1, ±i)/√2.
    Files.writeString(folder.resolve("m.txt"), "-3 4\n4 3\n\n0 -2i\n0 0\n");
    Scripts.run(folder, "solve", "m.txt", "--vectors", "--symmetrize").assertSucceeded();
    Path file = folder.resolve("out/solve/eigenvectors.csv");
    List<String> lines = Files.readAllLines(file);
    assertEquals("matrix,index,component0,component1,degrees,imaginary0,imaginary1", lines.get(0));
    double[] real = cells(lines.get(1).replaceAll(",+$", ""));
    assertEquals(1, Math.abs(real[2] + 2 * real[3]) / Math.sqrt(5), 1e-4);
    assertTrue(real[4] > 0 && real[4] < 1, real[4] + " degrees");
    double[] v = cells(lines.get(3));
    assertEquals(1, Math.hypot(v[2] + v[6], v[5] - v[3]) / Math.sqrt(2), 1e-4);
    Scripts.run(folder, "solve", "4 1; 1 3").assertSucceeded();
    assertFalse(Files.exists(file));
  }

  private static double[] cells(String line) {
    return Arrays.stream(line.split(",", -1)).mapToDouble(Double::parseDouble).toArray();
  }

  private static double missOfTheBestAffineMap(double[][] from, double[][] to) {
    RealMatrix x = MatrixUtils.createRealMatrix(COUNT, from[0].length + 1).scalarAdd(1);
    x.setSubMatrix(from, 0, 0);
    RealMatrix y = MatrixUtils.createRealMatrix(to);
    RealMatrix misses =
        x.multiply(new SingularValueDecomposition(x).getSolver().solve(y)).subtract(y);
    return Arrays.stream(misses.getData())
        .flatMapToDouble(Arrays::stream)
        .map(Math::abs)
        .max()
        .orElseThrow();
  }
}
