//SOURCES ../Lib.java
//SOURCES eigenlight/optics/RandomOptics.java
//SOURCES eigenlight/optics/PlainNetlist.java

import com.fasterxml.jackson.jr.ob.JSON;
import eigenlight.data.Dataset;
import eigenlight.data.Datasets;
import eigenlight.data.Examples;
import eigenlight.data.Families;
import eigenlight.data.Form;
import eigenlight.data.MatrixKind;
import eigenlight.data.SymmetricMatrix;
import eigenlight.io.InputException;
import eigenlight.optics.Budget;
import eigenlight.optics.ChipDesign;
import eigenlight.optics.ChipDesign.Arm;
import eigenlight.optics.ChipDesign.Cell;
import eigenlight.optics.Detector;
import eigenlight.optics.Feed;
import eigenlight.optics.Hardware;
import eigenlight.optics.Layer;
import eigenlight.optics.Mesh;
import eigenlight.optics.Network;
import eigenlight.optics.Parameters;
import eigenlight.optics.Part;
import eigenlight.optics.PlainNetlist;
import eigenlight.optics.RandomOptics;
import eigenlight.train.Model;
import eigenlight.train.Recipe;
import eigenlight.train.Regressor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/**
 * Writes model files of every kind into a folder, with Java's answers in cases.json, for
 * check_reader.py to hold the NumPy reader against. Run both with .ci/numpy.
 */
final class ReaderCases {
  private static final Recipe BARELY = Recipe.paper().batchSize(16).steps(1);

  private final Random random = new Random(15);
  private final List<Map<String, Object>> cases = new ArrayList<>();
  private final Path folder;

  private ReaderCases(Path folder) {
    this.folder = folder;
  }

  public static void main(String[] args) throws IOException {
    ReaderCases all = new ReaderCases(Path.of(args[0]));
    // First, so that a new shipped model does not change which networks are drawn.
    all.addRandom();
    all.addHermitian();
    all.addStored(Path.of("lib/test/released"));
    all.addStored(Path.of("lib/test/released/66e33c4"));
    all.addStored(Path.of("data/models"));
    JSON.std.write(all.cases, all.folder.resolve("cases.json").toFile());
  }

  private void addStored(Path stored) throws IOException {
    try (Stream<Path> files =
        Files.list(stored).filter(file -> file.toString().endsWith(".json"))) {
      for (Path file : files.sorted().toList()) {
        if (Files.readString(file).contains("\"eigenlight-model\"")) {
          addMatrices(file);
        }
      }
    }
  }

  private void addRandom() {
    List<Dataset> sets = new ArrayList<>();
    for (int order = 2; order <= 4; order++) {
      List<SymmetricMatrix> own = Stream.generate(Families.uniform(order, 1)).limit(50).toList();
      for (Dataset data :
          List.of(Datasets.realValued(order, 16), Datasets.signed(order, 16), Datasets.of(own))) {
        sets.add(data.first(16));
      }
    }
    List<Network> networks = new ArrayList<>();
    for (String shape : List.of("5 reck", "6 m[0,4] c[1] a m2 c2", "4 p u")) {
      networks.add(Network.of(3, ChipDesign.of(shape).lit(1)));
    }
    networks.add(Network.of(3, Mesh.parse("9 n a c")).with(Feed.SCALED));
    networks.add(Network.of(2, Mesh.parse("4 c2")).with(Feed.DIRECT));
    networks.addAll(Stream.generate(() -> RandomOptics.network(random)).limit(200).toList());
    for (int i = 0; i < 60; i++) {
      networks.add(asBuilt(i));
    }
    for (Network drawn : networks) {
      // A feed of fields cannot train under a budget, so the budget joins afterwards.
      Network plain = drawn.with(drawn.chip().with(Budget.IDEAL));
      Network network = drawn.detector() == Detector.NONE ? drawn : drawn.with(budgeted(drawn));
      Hardware hardware =
          drawn.detector() != Detector.NONE && random.nextBoolean()
              ? RandomOptics.hardware(network.chip(), random)
              : Hardware.IDEAL;
      Path file = folder.resolve(cases.size() + ".json");
      if (network.isForMatrices()) {
        Dataset data = sets.get(3 * (network.outputs() - 2) + random.nextInt(3));
        Form form = List.of(Form.values()).get(random.nextInt(Form.values().length));
        Model model = BARELY.form(form).train(plain, data);
        model.with(varied(model.parameters(), network)).with(hardware).save(file);
        addMatrices(file);
      } else {
        Examples rows = Examples.of(rows(network.features()), rows(network.outputs()));
        Regressor regressor = BARELY.fit(plain, rows, rows);
        regressor.with(varied(regressor.parameters(), network)).with(hardware).save(file);
        double[] row = random.doubles(network.features()).toArray();
        double[] answer = Regressor.load(file).predict(row);
        cases.add(
            Map.of("file", file.toString(), "rows", List.of(row), "answers", List.of(answer)));
      }
    }
  }

  // Any cell or netlist, with shuffled heaters, some meters, current drive and passes.
  private Network asBuilt(int index) {
    ChipDesign chip =
        index % 2 == 0
            ? PlainNetlist.random(4, 25, random).load(folder.resolve("chip.json"), Map.of(), random)
            : ChipDesign.of("4 m2 a m c m")
                .withCell(List.of(Cell.values()).get(index % 3))
                .withArm(random.nextBoolean() ? Arm.LOWER : Arm.UPPER);
    if (index % 5 == 0) {
      return Network.of(2, chip).with(index % 3 == 0 ? Feed.MODULATORS : Feed.LINEAR);
    }
    List<String> heaters = new ArrayList<>(chip.lit(0).schematic().heaters());
    Collections.shuffle(heaters, random);
    List<Integer> watched = new ArrayList<>(chip.watched());
    Collections.shuffle(watched, random);
    chip = chip.lit(0, 1, 2, 3).withHeaterNames(heaters).withCurrentDrive(7);
    chip = chip.watched(watched.subList(0, watched.size() - index % 2));
    boolean amplified = chip.mesh().count(Layer.Kind.GAIN) > 0;
    return Network.of(2, chip).withPasses(amplified ? 1 : 1 + index % 4).withMemory(index % 3);
  }

  private void addHermitian() {
    for (int order = 2; order <= 4; order++) {
      Path file = folder.resolve(cases.size() + ".json");
      Network network = Network.of(order, ChipDesign.clements(6)).withPasses(4);
      Recipe recipe = Recipe.best().restarts(1).steps(20).vectors(order == 2);
      recipe.train(network, Datasets.hermitian(order, 200)).save(file);
      addMatrices(file);
    }
  }

  // The reader adds no noise, and without a laser's power the detectors here have none.
  private ChipDesign budgeted(Network network) {
    ChipDesign chip = network.chip();
    chip = chip.with(chip.budget().without(Budget.Key.LASER_MILLIWATTS));
    if (random.nextInt(3) == 0) {
      chip = chip.with(Budget.Key.JUNCTION_LOSS_DB, 0.4).with(Budget.Key.MULTIPORT_LOSS_DB, 0.7);
    }
    if (random.nextInt(3) == 0) {
      chip = chip.with(Budget.Key.DAC_BITS, 3 + random.nextInt(6));
      chip = chip.withHeaters(2, 400, random.nextDouble(2.2, 4));
    }
    return chip;
  }

  // A start has small weights and scales of ±1, which would hide a wrong order.
  private Parameters varied(Parameters start, Network network) {
    Parameters varied = Parameters.of(network, start.flat());
    for (Part part : List.of(Part.WEIGHTS, Part.PORT_SCALES, Part.PORT_OFFSETS)) {
      varied = varied.with(part, random.doubles(part.size(network), -0.5, 0.5).toArray());
    }
    return varied;
  }

  private double[][] rows(int width) {
    return Stream.generate(() -> random.doubles(width).toArray())
        .limit(16)
        .toArray(double[][]::new);
  }

  // An empty answer is a refusal, which the reader must make too.
  private void addMatrices(Path file) {
    Model model = Model.load(file);
    int order = model.order();
    List<SymmetricMatrix> matrices = new ArrayList<>();
    matrices.add(model.domain().example(order));
    matrices.add(SymmetricMatrix.of(order, (i, j) -> i == j ? 3 : 0));
    matrices.add(SymmetricMatrix.of(order, (i, j) -> 1e-9 * random.nextDouble()));
    matrices.add(SymmetricMatrix.of(order, (i, j) -> 50 * random.nextGaussian()));
    matrices.add(SymmetricMatrix.of(order, (i, j) -> i == j ? 4 : random.nextInt(3)));
    for (MatrixKind kind : MatrixKind.values()) {
      matrices.add(Families.of(kind, order, random.nextLong()).get());
    }
    matrices.add(Families.hermitian(MatrixKind.UNIFORM, order, random.nextLong()).get());
    List<double[]> answers = new ArrayList<>();
    for (SymmetricMatrix matrix : matrices) {
      try {
        answers.add(model.solve(matrix).predicted());
      } catch (InputException refused) {
        answers.add(new double[0]);
      }
    }
    List<List<double[][]>> given = matrices.stream().map(ReaderCases::parts).toList();
    cases.add(Map.of("file", file.toString(), "matrices", given, "answers", answers));
  }

  /** Its real part and its imaginary part. */
  private static List<double[][]> parts(SymmetricMatrix matrix) {
    int order = matrix.order();
    double[][] re = new double[order][order];
    double[][] im = new double[order][order];
    for (int i = 0; i < order * order; i++) {
      re[i / order][i % order] = matrix.get(i / order, i % order);
      im[i / order][i % order] = matrix.imaginary(i / order, i % order);
    }
    return List.of(re, im);
  }
}
