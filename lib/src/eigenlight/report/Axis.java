package eigenlight.report;

import eigenlight.io.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The scale of one side of a panel.
 *
 * @param low the value at the axis's start, or its base-10 logarithm on a logarithmic axis
 * @param whole whether it counts things, so that its ticks must be whole numbers
 * @param categories the names that stand at 0, 1, 2 and so on, or none on an axis of numbers
 */
record Axis(
    String label,
    double low,
    double high,
    boolean logarithmic,
    boolean whole,
    List<String> categories) {
  // Keeps a marker at either end of the data clear of the frame.
  private static final double MARGIN = 0.03;

  /** A mark on an axis, at a fraction of its length. A minor one has no text. */
  record Tick(double fraction, String text) {}

  static Axis numbers(String label, double min, double max, boolean logarithmic, boolean whole) {
    double low = logarithmic ? Math.log10(min) : min;
    double high = logarithmic ? Math.log10(max) : max;
    boolean flat = high - low <= 1e-12 * Math.abs(high);
    double aroundFlat = logarithmic || whole || high == 0 ? 1 : 0;
    double margin =
        flat ? Math.max(aroundFlat, 0.1 * Math.abs(high)) : MARGIN * high - MARGIN * low;
    return new Axis(label, low - margin, high + margin, logarithmic, whole, List.of());
  }

  static Axis categories(String label, List<String> names) {
    return new Axis(label, -0.5, names.size() - 0.5, false, true, List.copyOf(names));
  }

  /** Where a value falls: 0 at the start, 1 at the end, and NaN if no such axis can show it. */
  double fraction(double value) {
    double scaled = logarithmic ? Math.log10(value) : value;
    return Double.isFinite(scaled) ? (scaled - low) / (high - low) : Double.NaN;
  }

  boolean shows(double value) {
    return fraction(value) >= 0 && fraction(value) <= 1;
  }

  /** The ticks, of which about {@code most} or fewer are numbered. Every category has one. */
  List<Tick> ticks(int most) {
    if (!categories.isEmpty()) {
      return IntStream.range(0, categories.size())
          .mapToObj(i -> new Tick(fraction(i), categories.get(i)))
          .toList();
    }
    if (!logarithmic) {
      return evenTicks(low, high, most);
    }
    return high - low < 1 ? evenTicks(Math.pow(10, low), Math.pow(10, high), most) : decades(most);
  }

  // Steps of 1, 2 or 5 times a power of ten.
  private List<Tick> evenTicks(double from, double to, int most) {
    double least = Math.max((to - from) / most, whole ? 1 : Double.MIN_NORMAL);
    double power = Math.pow(10, Math.floor(Math.log10(least)));
    double ratio = least / power;
    double step = power * (ratio <= 1 ? 1 : ratio <= 2 ? 2 : ratio <= 5 ? 5 : 10);
    // Every tick has as many decimals as the step: 0.08, 0.10, 0.12.
    int decimals = (int) -Math.floor(Math.log10(step) + 1e-9);
    List<Tick> ticks = new ArrayList<>();
    for (long i = (long) Math.ceil(from / step); i * step <= to; i++) {
      int digits = Long.toString(Math.abs(i)).length() + 1;
      String text =
          i == 0 || decimals < 1 || decimals > 4
              ? text(i * step, digits)
              : Text.format("%." + decimals + "f", i * step).replace('-', '−');
      ticks.add(new Tick(fraction(i * step), text));
    }
    return ticks;
  }

  private List<Tick> decades(int most) {
    int stride = (int) Math.ceil((high - low) / most);
    boolean numberTwoAndFive = 3 * (high - low) <= most || high - low < 2;
    List<Tick> ticks = new ArrayList<>();
    for (int exponent = (int) Math.floor(low); exponent <= high; exponent++) {
      for (int digit = 1; digit <= (high - low > 8 ? 1 : 9); digit++) {
        double value = digit * Math.pow(10, exponent);
        boolean numbered =
            digit == 1 ? exponent % stride == 0 : numberTwoAndFive && (digit == 2 || digit == 5);
        if (shows(value) && (!whole || exponent >= 0)) {
          ticks.add(new Tick(fraction(value), numbered ? text(value, 1) : ""));
        }
      }
    }
    return ticks;
  }

  /** A number as print shows it, with a true minus sign. */
  static String text(double value, int digits) {
    return Text.rounded(value, digits).replace('-', '−');
  }
}
