package eigenlight.report;

import java.awt.Color;
import java.awt.Font;
import java.util.List;
import java.util.Locale;
import org.knowm.xchart.style.AxesChartStyler;

/** The one look of all figures. Sizes are in points. */
public final class Style {
  public static final int PANEL_WIDTH = 400;
  public static final int PANEL_HEIGHT = 300;
  public static final Font TEXT = new Font(Font.SANS_SERIF, Font.PLAIN, 11);
  public static final Font LABEL = TEXT.deriveFont(12f);
  public static final Font TITLE = TEXT.deriveFont(Font.BOLD, 13f);

  /** For guides and baselines. */
  public static final Color GREY = new Color(0x666666);

  // Okabe and Ito's palette, which colour-blind readers can tell apart.
  private static final List<Color> PALETTE =
      List.of(
          new Color(0xE69F00),
          new Color(0x009E73),
          new Color(0x0072B2),
          new Color(0xD55E00),
          new Color(0xCC79A7),
          new Color(0x56B4E9),
          Color.BLACK);

  // Five stops along the viridis scale, whose lightness rises evenly.
  private static final int[] SCALE = {0x440154, 0x3B528B, 0x21918C, 0x5EC962, 0xFDE725};

  private Style() {}

  /** The colour of a magnitude, from dark at 0 to light at 1. */
  public static Color shade(double fraction) {
    double at = Math.max(0, Math.min(1, fraction)) * (SCALE.length - 1);
    int low = Math.min((int) at, SCALE.length - 2);
    float[] from = new Color(SCALE[low]).getRGBColorComponents(null);
    float[] to = new Color(SCALE[low + 1]).getRGBColorComponents(null);
    for (int i = 0; i < from.length; i++) {
      from[i] += (float) (at - low) * (to[i] - from[i]);
    }
    return new Color(from[0], from[1], from[2]);
  }

  public static Color colour(int index) {
    return PALETTE.get(index % PALETTE.size());
  }

  public static Color faded(Color colour, double opacity) {
    return new Color(colour.getRed(), colour.getGreen(), colour.getBlue(), (int) (255 * opacity));
  }

  /** Styles any XChart chart with axes. Its title is left to the {@link Figure}. */
  public static void apply(AxesChartStyler styler) {
    styler.setLocale(Locale.ROOT);
    styler.setChartTitleVisible(false);
    styler.setChartBackgroundColor(Color.WHITE);
    styler.setChartPadding(8);
    styler.setPlotBorderColor(Color.DARK_GRAY);
    styler.setPlotGridLinesVisible(false);
    styler.setPlotContentSize(0.94);
    styler.setPlotMargin(0);
    styler.setAxisTicksLineVisible(false);
    styler.setAxisTitleFont(LABEL);
    styler.setAxisTitlePadding(6);
    styler.setAxisTickLabelsFont(TEXT);
    styler.setYAxisLabelAlignment(AxesChartStyler.TextAlignment.Right);
    styler.setLegendFont(TEXT.deriveFont(10f));
    styler.setLegendPadding(4);
    styler.setLegendSeriesLineLength(18);
    styler.setLegendBackgroundColor(faded(Color.WHITE, 0.8));
    styler.setLegendBorderColor(faded(Color.WHITE, 0));
    styler.setErrorBarsColorSeriesColor(true);
  }
}
