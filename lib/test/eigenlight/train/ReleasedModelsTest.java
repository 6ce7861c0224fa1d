package eigenlight.train;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.jr.ob.JSON;
import eigenlight.data.SymmetricMatrix;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Version 1 model files, beside the answers that the release which wrote them gave. */
class ReleasedModelsTest {
  private static final Path RELEASED = Path.of("lib/test/released");

  @TempDir Path folder;

  @Test
  void everyKindOpensAndGivesItsOldAnswers() throws IOException {
    Map<?, ?> models =
        (Map<?, ?>) JSON.std.mapFrom(RELEASED.resolve("answers.json").toFile()).get("models");
    assertEquals(10, models.size());
    for (Map.Entry<?, ?> entry : models.entrySet()) {
      Model model = Model.load(RELEASED.resolve(entry.getKey() + ".json"));
      model.save(folder.resolve(entry.getKey() + ".json"));
      Model again = Model.load(folder.resolve(entry.getKey() + ".json"));
      List<?> matrices = (List<?>) ((Map<?, ?>) entry.getValue()).get("matrices");
      List<?> answers = (List<?>) ((Map<?, ?>) entry.getValue()).get("eigenvalues");
      for (int i = 0; i < matrices.size(); i++) {
        SymmetricMatrix matrix = SymmetricMatrix.ofUpper(numbers(matrices.get(i)));
        double[] actual = model.solve(matrix).predicted();
        assertArrayEquals(actual, again.solve(matrix).predicted());
        double[] expected = numbers(answers.get(i));
        Arrays.sort(expected);
        Arrays.sort(actual);
        assertArrayEquals(expected, actual, 1e-3 * matrix.largestElement(), model::toString);
      }
    }
  }

  @Test
  void aClipIsNamedAsElectronicsWhereverItsModelIsPrinted() {
    Model model = Model.load(RELEASED.resolve("clipped-3x3.json"));
    for (Object printed : List.of(model, model.network(), model.solve("4 1 0; 1 3 1; 0 1 2"))) {
      assertTrue(printed.toString().contains("electronics clip"), printed::toString);
    }
  }

  private static double[] numbers(Object list) {
    return ((List<?>) list).stream().mapToDouble(n -> ((Number) n).doubleValue()).toArray();
  }
}
