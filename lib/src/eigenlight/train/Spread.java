package eigenlight.train;

import eigenlight.io.Text;
import java.util.Arrays;

/** A mean and a sample standard deviation, which is 0 for a single value. */
public record Spread(double mean, double deviation) {
  public static Spread of(double... values) {
    double mean = Arrays.stream(values).sum() / values.length;
    double squares = Arrays.stream(values).map(value -> (value - mean) * (value - mean)).sum();
    return new Spread(mean, Math.sqrt(squares / Math.max(1, values.length - 1)));
  }

  @Override
  public String toString() {
    return Text.rounded(mean, 4) + " +/- " + Text.rounded(deviation, 2);
  }
}
