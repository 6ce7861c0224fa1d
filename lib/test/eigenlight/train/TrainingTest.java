package eigenlight.train;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import eigenlight.data.Baseline;
import eigenlight.data.Dataset;
import eigenlight.data.Datasets;
import eigenlight.data.SymmetricMatrix;
import eigenlight.io.InputException;
import eigenlight.optics.Hardware;
import eigenlight.optics.Mesh;
import eigenlight.optics.Network;
import eigenlight.optics.Networks;
import eigenlight.optics.Parameters;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TrainingTest {
  private static final Dataset DATA = Datasets.paper(2);
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(longs = {-5, 0, 987_654_321})
  void thePaperRecipeReachesThePapersAccuracy(long seed) {
    Model model = Recipe.paper().seed(seed).train(Networks.paperChip(2), DATA);
    assertTrue(model.evaluate(DATA.test()).accuracy() >= 0.936, model::toString);
    // The paper says that 0.01 rad of phase noise does its model little harm.
    assertTrue(model.accuracyUnderNoise(DATA.test(), 0.01, 20, 1).mean() >= 0.9, model::toString);
  }

  @Test
  void theLinearLayerAloneFindsTheLeastSquaresFit() {
    Model model = Recipe.paper().train(Networks.linear(2), DATA);
    double optimum = Baseline.LINEAR.evaluate(DATA, DATA.training()).loss();
    assertEquals(optimum, model.evaluate(DATA.training()).loss(), 1e-3);
  }

  @Test
  void threadsDoNotChangeTheResultAndSeedsDo() {
    Recipe recipe = Recipe.best().epochs(40).restarts(6);
    Parameters one = recipe.threads(1).train(Networks.paperChip(2), DATA).parameters();
    assertEquals(one, recipe.threads(3).train(Networks.paperChip(2), DATA).parameters());
    assertNotEquals(one, recipe.seed(2).train(Networks.paperChip(2), DATA).parameters());
  }

  @Test
  void progressAddsUpToOneAndTheBestModelIsHeardOf() {
    double[] done = {0};
    List<Model> heard = new ArrayList<>();
    Recipe recipe = Recipe.best().epochs(30).restarts(5).threads(1);
    Model model =
        recipe
            .progress(part -> done[0] += part)
            .onBest(heard::add)
            .train(Networks.paperChip(2), DATA);
    assertEquals(1, done[0], 1e-9);
    assertTrue(heard.stream().anyMatch(best -> best.parameters().equals(model.parameters())));
  }

  @Test
  void modelsLoadBackToIdenticalPredictions() {
    Recipe brief = Recipe.paper().epochs(20);
    for (Network network :
        List.of(
            Networks.linear(2),
            Networks.scaled(2, 3),
            Recipe.best().adapt(Networks.general(2, 1)))) {
      Model model = brief.train(network, DATA);
      model.save(folder.resolve("model.json"));
      Model loaded = Model.load(folder.resolve("model.json"));
      assertArrayEquals(
          model.evaluate(DATA.test()).predicted(), loaded.evaluate(DATA.test()).predicted());
      assertEquals(model.origin(), loaded.origin());
    }
  }

  @ParameterizedTest
  @CsvSource({
    "9 n2 a n3, 9 n2 a n2, has 35 numbers",
    "complex, sideways, sideways",
    "fieldLimit, fieldLimt, unknown key 'fieldLimt'"
  })
  void aDamagedModelNamesItsFault(String sound, String damaged, String cause) throws IOException {
    Path file = folder.resolve("model.json");
    Model.load("lib/test/released/clipped-3x3.json").save(file);
    Files.writeString(file, Files.readString(file).replace(sound, damaged));
    InputException e = assertThrows(InputException.class, () -> Model.load(file));
    assertTrue(e.getMessage().contains(cause), e.getMessage());
  }

  @Test
  void aMeshThatLosesAllItsLightStopsWithAReason() {
    Network dark = Network.of(2, Mesh.parse("3 a200"));
    InputException e = assertThrows(InputException.class, () -> Recipe.paper().train(dark, DATA));
    assertTrue(e.getMessage().contains("no light"), e.getMessage());
  }

  @Test
  void anInterruptStopsTraining() {
    Thread.currentThread().interrupt();
    assertThrows(
        CancellationException.class, () -> Recipe.best().train(Networks.paperChip(2), DATA));
  }

  @Test
  void retrainingMendsWhatHardwareBroke() {
    Model model = Models.chip(2);
    Hardware bent =
        Hardware.IDEAL.withArm(3, 0, 0.5, 1).withArm(20, 1, 0.6, -1).withStuckHeater(22, 0.5);
    Model mended = Recipe.best().restarts(1).epochs(200).retrain(model, bent, DATA);
    assertTrue(model.with(bent).evaluate(DATA.test()).accuracy() < 0.9);
    mended.save(folder.resolve("mended.json"));
    assertTrue(Model.load(folder.resolve("mended.json")).evaluate(DATA.test()).accuracy() > 0.99);
    assertEquals(0.5, mended.regressor().phases(4, 1, 3)[22]);
  }

  @Test
  void aFamilyOfOurOwnIsLearntAtItsOwnScaleAndNeverLeft() {
    Random random = new Random(1);
    Supplier<SymmetricMatrix> tridiagonal =
        () ->
            SymmetricMatrix.of(
                3, (i, j) -> j - i > 1 ? 0 : 1e-19 * ((i == j ? 1000 : -1) + random.nextDouble()));
    Dataset data = Datasets.of(Stream.generate(tridiagonal).limit(1500).toList());
    Model model = Recipe.best().epochs(400).restarts(4).train(Networks.paperChip(3), data);
    assertTrue(
        model.evaluate(data.test()).rmse()
            < 0.8 * Baseline.LINEAR.evaluate(data, data.test()).rmse());
    assertThrows(InputException.class, () -> model.solve("1 1 1; 1 1 1; 1 1 1"));
    assertThrows(InputException.class, () -> model.evaluate(Datasets.paper(3).test()));
  }

  @Test
  void ourOpticalNetworkBeatsTheLinearFitOn8x8WhereThePapersCannotSeeTheTrace() {
    Dataset data = Datasets.paper(8, 30_000).first(30_000);
    Model best = Recipe.bestScaled().epochs(3).train(Networks.bestScaled(), data);
    assertTrue(best.evaluate(data.test()).rmse() < 5.3, best::toString);
    Model paper = Recipe.paperScaled(8).epochs(1).train(Networks.scaled(8, 0), data);
    SymmetricMatrix a = data.test().get(0);
    SymmetricMatrix minus = SymmetricMatrix.of(8, (i, j) -> -a.get(i, j));
    assertArrayEquals(paper.solve(a).predicted(), paper.solve(minus).predicted());
  }
}
