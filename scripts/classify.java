//SOURCES ../lib/Fast.java
//FILES iris.csv=../data/iris.csv

import com.google.common.primitives.Doubles;
import eigenlight.chip.Calibration;
import eigenlight.chip.TunedRegressor;
import eigenlight.chip.Tuning;
import eigenlight.chip.Twin;
import eigenlight.chip.VirtualChip;
import eigenlight.cli.Cli;
import eigenlight.cli.ExperimentOptions;
import eigenlight.data.Baseline;
import eigenlight.data.Examples;
import eigenlight.optics.ChipDesign;
import eigenlight.optics.Network;
import eigenlight.report.Bars;
import eigenlight.report.Output;
import eigenlight.report.Summary;
import eigenlight.train.ElectronicNetwork;
import eigenlight.train.Recipe;
import eigenlight.train.Regressor;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import tech.tablesaw.api.Table;

@Command(name = "classify", description = "Sorts the rows of a table on a simulated chip.")
final class classify implements Runnable {
  @Mixin ExperimentOptions options;

  public static void main(String[] args) {
    Cli.run(new classify(), args);
  }

  @Override
  public void run() {
    Output output = new Output(options.folder()).expecting("classify");
    // Anderson's irises (Fisher, Annals of Eugenics 7, 179, 1936). For your own: csv("mine.csv").
    Table table = Table.read().csv(classify.class.getResourceAsStream("/iris.csv"));
    // A column of text becomes one target for each label: 1 for the row's own, and else 0.
    List<Examples> parts = Examples.of(table, "species").split(1.0 / 3);
    Examples test = parts.get(1);
    List<Examples> known = parts.get(0).split(0.2);
    Examples training = known.get(0);
    Examples validation = known.get(1);

    ChipDesign design = ChipDesign.clements(6);
    Network network = Network.of(training.features(), training.outputs(), design);
    Recipe recipe = options.applyTo(Recipe.best().steps(options.quick ? 500 : 3000));
    Regressor regressor = recipe.fit(network, training, validation);
    VirtualChip chip = VirtualChip.of(design, options.seed);
    Twin twin = Calibration.of(chip).twin();
    Tuning tuning = Tuning.by(Tuning.Method.TWIN).seed(options.seed);
    TunedRegressor tuned = tuning.run(chip, twin, regressor, training, validation).regressor();
    output.keep(output.file("tuned.json"), tuned::save);

    Map<String, double[]> answers = new LinkedHashMap<>();
    answers.put("constant", Baseline.CONSTANT.predict(training, test));
    answers.put("linear", Baseline.LINEAR.predict(training, test));
    answers.put(
        "electronic", new ElectronicNetwork(regressor, training, validation, recipe).predict(test));
    answers.put("ideal chip", regressor.predict(test));
    answers.put("simulated chip", tuned.predict(chip, test));
    Summary summary = new Summary();
    Bars bars = new Bars("The species of " + test.size() + " unseen irises", "");
    answers.forEach(
        (name, outputs) -> {
          summary.add(0, name.replace(' ', '-'), "accuracy", accuracy(outputs, test));
          bars.add("share named rightly", name, accuracy(outputs, test));
        });
    output.save(summary);
    output.save("classify", bars.figure().panelSize(480, 260));
    System.out.println(summary + "\n" + output);
  }

  /** The share of the rows whose largest output is that of their own label. */
  private static double accuracy(double[] outputs, Examples rows) {
    int labels = rows.outputs();
    double right = 0;
    for (int row = 0; row < rows.size(); row++) {
      double[] scores = Arrays.copyOfRange(outputs, row * labels, (row + 1) * labels);
      right += rows.target(row, Doubles.indexOf(scores, Doubles.max(scores)));
    }
    return right / rows.size();
  }
}
