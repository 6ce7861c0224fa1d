package eigenlight.instruments.qontrol;

/** What a channel can be told. The ordinal is the binary command index. */
public enum Setting {
  V,
  I,
  VMAX,
  IMAX;

  public boolean isVoltage() {
    return this == V || this == VMAX;
  }

  public String unit() {
    return isVoltage() ? "V" : "mA";
  }
}
