package eigenlight.train;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import eigenlight.data.Baseline;
import eigenlight.data.Dataset;
import eigenlight.data.Datasets;
import eigenlight.data.Families;
import eigenlight.data.Form;
import eigenlight.data.MatrixKind;
import eigenlight.data.Placement;
import eigenlight.data.SymmetricMatrix;
import eigenlight.optics.Networks;
import eigenlight.optics.Part;
import java.util.Arrays;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class ControlsTest {
  private static final Dataset DATA = Datasets.paper(3);
  private static final Recipe BRIEF = Recipe.best().restarts(1).steps(2500);

  @Test
  void theElectronicNetworkLearnsAndCostsNoMoreThanTheModelsElectronics() {
    Model model = BRIEF.train(Networks.paperChip(3), DATA);
    assertEquals(53 * 6 + 4 * 3, model.network().multiplications());
    ElectronicNetwork electronic = new ElectronicNetwork(model, DATA, BRIEF);
    assertEquals(36 * (6 + 3), electronic.multiplications());
    double linear = Baseline.LINEAR.evaluate(DATA, DATA.test(), model.form()).rmse();
    assertTrue(electronic.evaluate(DATA.test()).rmse() < 0.6 * linear);
    assertTrue(model.evaluate(DATA.test()).rmse() < 0.6 * linear);
  }

  @Test
  void aFrozenPartKeepsItsStart() {
    Recipe frozen = BRIEF.rateFactor(Part.PHASES, 0);
    assertArrayEquals(
        frozen.steps(1).train(Networks.paperChip(3), DATA).parameters().get(Part.PHASES),
        frozen.steps(50).train(Networks.paperChip(3), DATA).parameters().get(Part.PHASES));
  }

  @Property(tries = 300, seed = "1")
  void everyFormKeepsTheSpectrum(
      @ForAll Form form,
      @ForAll MatrixKind kind,
      @ForAll @IntRange(min = 2, max = 8) int order,
      @ForAll long seed,
      @ForAll @IntRange(min = -200, max = 200) int exponent) {
    SymmetricMatrix unit = Families.of(kind, order, seed).get();
    double scale = Math.pow(10, exponent);
    Placement placed = form.place(SymmetricMatrix.of(order, (i, j) -> scale * unit.get(i, j)));
    double[] restored =
        Arrays.stream(placed.matrix().eigenvalues()).map(v -> placed.restore(v) / scale).toArray();
    assertArrayEquals(unit.eigenvalues(), restored, 1e-12 * unit.largestElement());
  }

  /** Otherwise the exact steps would solve order 2 with no light. */
  @Test
  void theCentredFormLeavesOrder2Unsolved() {
    double diagonal =
        Form.CENTRED.place(SymmetricMatrix.parse("1 0; 0 0")).matrix().eigenvalues()[0];
    double full = Form.CENTRED.place(SymmetricMatrix.parse("1 1; 1 -1")).matrix().eigenvalues()[0];
    assertEquals(Math.sqrt(2), full / diagonal, 1e-12);
  }
}
