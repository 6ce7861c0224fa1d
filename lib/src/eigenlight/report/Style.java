package eigenlight.report;

import java.awt.Color;
import java.awt.Font;
import java.util.List;
import java.util.Locale;
import org.knowm.xchart.style.AxesChartStyler;

/**
 * The one look of all figures. Sizes are in drawing units: {@link #TEXT} is 11 of them, and a
 * {@link Page} says how many printed points that is.
 */
public final class Style {
  /** Three panels of this width fill 180 mm when text is 7 points. */
  public static final int PANEL_WIDTH = 267;

  public static final int PANEL_HEIGHT = 215;
  static final float TEXT_SIZE = 11;
  public static final Font TEXT = Lettering.FONT.deriveFont(TEXT_SIZE);
  public static final Font SMALL = TEXT.deriveFont(10f);
  public static final Font LABEL = TEXT.deriveFont(12f);
  public static final Font TITLE = TEXT.deriveFont(Font.BOLD, 12f);

  /** For guides and baselines. */
  public static final Color GREY = new Color(0x666666);

  // Okabe and Ito's palette, then four of Paul Tol's. Colour-blind readers can tell them apart.
  static final List<Color> PALETTE =
      List.of(
          new Color(0xE69F00),
          new Color(0x009E73),
          new Color(0x0072B2),
          new Color(0xD55E00),
          new Color(0xCC79A7),
          new Color(0x56B4E9),
          Color.BLACK,
          new Color(0x882255),
          new Color(0x999933),
          new Color(0x332288),
          new Color(0xBBBBBB));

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

  /** A colour of the palette. A series that is given none takes its colour from its name. */
  public static Color colour(int index) {
    return PALETTE.get(Math.floorMod(index, PALETTE.size()));
  }

  public static Color faded(Color colour, double opacity) {
    return new Color(colour.getRed(), colour.getGreen(), colour.getBlue(), (int) (255 * opacity));
  }

  /**
   * Makes a chart draw its data alone, filling its box. XChart turns text into outlines, which a
   * journal cannot edit, so {@link Frame} and {@link Legend} do the lettering.
   */
  static void dataOnly(AxesChartStyler styler) {
    Color clear = faded(Color.WHITE, 0);
    styler.setLocale(Locale.ROOT);
    styler.setChartTitleVisible(false).setLegendVisible(false).setChartPadding(0);
    styler.setChartBackgroundColor(clear).setPlotBackgroundColor(clear);
    styler.setPlotBorderVisible(false).setPlotContentSize(1);
    styler.setAxisTitlesVisible(false).setAxisTicksVisible(false).setPlotMargin(0);
    styler.setPlotGridLinesVisible(false).setPlotTicksMarksVisible(false);
    // No tick is that far from the next, so XChart does not search for any.
    styler.setXAxisTickMarkSpacingHint(Integer.MAX_VALUE);
    styler.setYAxisTickMarkSpacingHint(Integer.MAX_VALUE);
  }
}
