package eigenlight.instruments;

/** What a channel can be told. The ordinal is the binary command index. */
enum Setting {
  V,
  I,
  VMAX,
  IMAX;

  boolean isVoltage() {
    return this == V || this == VMAX;
  }

  String unit() {
    return isVoltage() ? "V" : "mA";
  }
}
