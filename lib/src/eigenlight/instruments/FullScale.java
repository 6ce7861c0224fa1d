package eigenlight.instruments;

/** The most that one module can give. Binary frames carry values as fractions of it. */
record FullScale(double volts, double milliamps) {
  private static final int FULL_WORD = 0xFFFF;

  double of(Setting setting) {
    return setting.isVoltage() ? volts : milliamps;
  }

  /** Truncates, so that a value within a limit is still within it on the wire. */
  int word(Setting setting, double value) {
    if (!(value >= 0 && value <= of(setting))) {
      throw new IllegalArgumentException(value + " " + setting.unit() + " is beyond full scale");
    }
    return (int) (value / of(setting) * FULL_WORD);
  }

  double value(Setting setting, int word) {
    return word * of(setting) / FULL_WORD;
  }
}
