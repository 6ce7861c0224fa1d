package eigenlight.sweeps;

import eigenlight.io.Text;

/** A fitted value and its standard error. */
public record Estimate(double value, double error) {
  Estimate times(double factor) {
    return new Estimate(factor * value, factor * error);
  }

  /** Two digits of the error, and the value to match. */
  @Override
  public String toString() {
    double most = 6 - Math.min(0, Math.floor(Math.log10(Math.abs(value) + error + 1e-30)));
    int decimals = (int) Math.max(0, Math.min(most, 1 - Math.floor(Math.log10(error))));
    return Text.format("%." + decimals + "f ± %." + decimals + "f", value, error);
  }
}
