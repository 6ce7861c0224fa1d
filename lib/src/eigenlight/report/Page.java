package eigenlight.report;

import eigenlight.io.InputException;
import eigenlight.io.Text;
import java.util.OptionalDouble;

/**
 * How a figure is printed. The panels are laid out anew to fit, so the text keeps its size.
 *
 * @param millimetres the figure's width; with none, it is as wide as its panels
 * @param fontPoints the size of the numbers on the axes; with none, 7 points
 * @param note a line above the panels, or nothing
 */
public record Page(OptionalDouble millimetres, OptionalDouble fontPoints, String note) {
  /** Sets nothing. */
  public static final Page PLAIN = new Page(OptionalDouble.empty(), OptionalDouble.empty(), "");

  /** The narrowest panel, in drawing units, that has room for its axes and its data. */
  public static final int NARROWEST_PANEL = 210;

  static final double POINTS_PER_MM = 72 / 25.4;

  private static final double DEFAULT_POINTS = 7;

  public Page {
    double points = fontPoints.orElse(DEFAULT_POINTS);
    InputException.require(
        points >= 4 && points <= 24,
        "the font size must be from 4 to 24 points, not " + Text.brief(points));
    double least = Math.ceil(NARROWEST_PANEL * points / Style.TEXT_SIZE / POINTS_PER_MM);
    double width = millimetres.orElse(least);
    InputException.require(
        width >= least && width <= 1000,
        Text.format(
            "with %s-point text a figure's width must be from %.0f to 1000 mm, not %s",
            Text.brief(points), least, Text.brief(width)));
  }

  public Page width(double millimetres) {
    return new Page(OptionalDouble.of(millimetres), fontPoints, note);
  }

  public Page fontSize(double points) {
    return new Page(millimetres, OptionalDouble.of(points), note);
  }

  public Page note(String text) {
    return new Page(millimetres, fontPoints, text);
  }

  /** This page's settings, and the other's where this has none. Both notes are kept. */
  Page over(Page other) {
    return new Page(
        millimetres.isPresent() ? millimetres : other.millimetres,
        fontPoints.isPresent() ? fontPoints : other.fontPoints,
        (note + "\n" + other.note).strip());
  }

  /** The printed size of one drawing unit. */
  double pointsPerUnit() {
    return fontPoints.orElse(DEFAULT_POINTS) / Style.TEXT_SIZE;
  }
}
