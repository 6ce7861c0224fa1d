package eigenlight.report;

import eigenlight.report.Plot.Mark;
import java.awt.Color;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One curve, set of points or histogram of a {@link Plot}. Nothing changes its arrays.
 *
 * @param name its name in the panel's table
 * @param caseName the case that it belongs to, which the repeats of a training share
 * @param colour null until the figure has given one to its case
 * @param error half the length of each error bar, or empty
 * @param binWidth 0 unless it is a histogram, whose x are the bins' centres and y their counts
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Series(
    String name,
    String caseName,
    Mark mark,
    @Nullable Color colour,
    double[] x,
    double[] y,
    double[] error,
    double binWidth) {

  Series coloured(Map<String, Color> colours) {
    Color chosen = colour == null ? colours.getOrDefault(caseName, Style.GREY) : colour;
    return new Series(name, caseName, mark, chosen, x, y, error, binWidth);
  }

  Color ink() {
    return Objects.requireNonNull(colour);
  }

  boolean inLegend() {
    return mark != Mark.DOTTED && !name.isEmpty();
  }

  boolean isHistogram() {
    return binWidth > 0;
  }

  /** How many of the user's values the i-th point stands for. */
  long count(int i) {
    return isHistogram() ? (long) y[i] : 1;
  }

  /** Half the length of the i-th error bar, or 0. */
  double error(int i) {
    return error.length > 0 && Double.isFinite(error[i]) ? Math.abs(error[i]) : 0;
  }
}
