package eigenlight.scripts;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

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
    assertTrue(lines.get(0).startsWith("matrix,shift,scale,element0,"), lines.get(0));
    assertTrue(lines.get(0).endsWith(",phase" + (chip.heaters() - 1)), lines.get(0));

    double[][] elements = new double[COUNT][];
    double[][] phases = new double[COUNT][];
    double[][] intensities = new double[COUNT][];
    double[][] placedAnswers = new double[COUNT][3];
    for (int m = 0; m < COUNT; m++) {
      double[] row =
          Arrays.stream(lines.get(m + 1).split(",", -1)).mapToDouble(Double::parseDouble).toArray();
      elements[m] = Arrays.copyOfRange(row, 3, 9);
      phases[m] = Arrays.copyOfRange(row, 9, row.length);
      intensities[m] =
          Arrays.stream(PlainModel.of(chip, Hardware.IDEAL).ports(phases[m]))
              .mapToDouble(PlainModel::power)
              .toArray();
      double[] placed = SymmetricMatrix.ofUpper(elements[m]).eigenvalues();
      for (int i = 0; i < 3; i++) {
        assertEquals(
            answers.doubleColumn("exact").get(3 * m + i), row[1] + row[2] * placed[i], 1e-9);
        placedAnswers[m][i] = (answers.doubleColumn("predicted").get(3 * m + i) - row[1]) / row[2];
      }
      assertArrayEquals(
          placedAnswers[m], Models.signed(3).regressor().outputs(intensities[m]), 1e-3);
    }
    assertEquals(0, missOfTheBestAffineMap(elements, phases), 1e-5);
    assertEquals(0, missOfTheBestAffineMap(intensities, placedAnswers), 1e-3);
    // With the light left out, no affine map comes close.
    assertTrue(missOfTheBestAffineMap(elements, placedAnswers) > 0.5);
  }

  @Test
  void matricesOfSeveralOrdersShareOneTable() throws IOException {
    String file = Path.of("data/matrices.csv").toAbsolutePath().toString();
    Scripts.run(folder, "solve", file, "--settings").assertSucceeded();
    Table table = Table.read().csv(folder.resolve("out/solve/settings.csv").toFile());
    assertEquals(3, table.rowCount());
    assertEquals(2, table.column("element9").countMissing());
    assertEquals(0, table.column("phase0").countMissing());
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
