//SOURCES ../lib/Fast.java

import eigenlight.data.Dataset;
import eigenlight.data.Datasets;
import eigenlight.optics.ChipDesign;
import eigenlight.optics.Network;
import eigenlight.report.Plots;
import eigenlight.report.Tables;
import eigenlight.train.Model;
import eigenlight.train.Recipe;

/** Copy this file to start an experiment of your own. */
final class starter {
  private starter() {}

  public static void main(String[] args) {
    ChipDesign chip = ChipDesign.of("8 m8").lit(4);
    Dataset data = Datasets.signed(3, 20_000);
    Model model = Recipe.best().steps(20_000).train(Network.of(3, chip), data);
    System.out.println(Tables.scores(model, data));
    System.out.println(model.solve("2 -1 0; -1 2 -1; 0 -1 2"));
    Plots.correlation(model, data.test()).save("out/starter/correlation.pdf");
    model.save("out/starter/model.json");
  }
}
