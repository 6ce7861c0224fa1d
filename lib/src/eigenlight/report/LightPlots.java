package eigenlight.report;

import eigenlight.data.SymmetricMatrix;
import eigenlight.optics.Layer;
import eigenlight.optics.Light;
import eigenlight.train.Model;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleBiFunction;
import java.util.stream.IntStream;

/** What happens to the light inside a mesh. */
public final class LightPlots {
  private LightPlots() {}

  /** A model's mesh, shaded by the light of a matrix such as {@code "4 1; 1 3"}. */
  public static Panel drawing(Model model, String matrix) {
    return drawing(model, SymmetricMatrix.parse(matrix));
  }

  public static Panel drawing(Model model, SymmetricMatrix given) {
    SymmetricMatrix placed = model.place(given).matrix();
    String title = given.toString().length() > 40 ? "Light in the mesh" : "Light of " + given;
    return new MeshDrawing(title, model.light(List.of(placed)), model.network());
  }

  /** The power in all waveguides, after each layer. */
  public static Plot power(Map<String, Light> lights) {
    Plot plot = profile("Power against depth", "total intensity", lights, Light::power).logY();
    DoubleSummaryStatistics powers =
        lights.values().stream()
            .flatMapToDouble(l -> IntStream.rangeClosed(0, l.outputDepth()).mapToDouble(l::power))
            .summaryStatistics();
    // An axis fitted to a lossless mesh would magnify the rounding.
    boolean flat = powers.getMax() < 2 * powers.getMin();
    return flat ? plot.yRange(powers.getMax() / 5, 2 * powers.getMax()) : plot;
  }

  /** The fields' effective rank after each layer. It needs many more matrices than channels. */
  public static Plot rank(Map<String, Light> lights) {
    return profile("Effective rank against depth", "effective rank", lights, Light::effectiveRank);
  }

  // Depth counts the layers with phase shifters, as the paper does, so other layers show as steps.
  private static Plot profile(
      String title,
      String label,
      Map<String, Light> lights,
      ToDoubleBiFunction<Light, Integer> of) {
    Plot plot = new Plot(title, "depth (layers)", label);
    lights.forEach(
        (name, light) -> {
          List<Layer> layers = light.mesh().layers();
          double[] depths = new double[layers.size() + 1];
          double[] values = new double[depths.length];
          for (int i = 0; i < depths.length; i++) {
            depths[i] = i == 0 ? 0 : depths[i - 1] + (layers.get(i - 1).mixes() ? 1 : 0);
            values[i] = of.applyAsDouble(light, i);
          }
          plot.line(name, depths, values);
        });
    return plot;
  }
}
