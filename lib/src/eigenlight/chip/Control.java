package eigenlight.chip;

import eigenlight.io.Text;
import eigenlight.optics.ChipDesign;

/**
 * What a lab sets its heaters by. A twin stays with the one that it was calibrated in, as readings
 * show neither a heater's resistance nor the volts behind a commanded phase.
 */
public enum Control {
  VOLTS("V"),
  MILLIAMPS("mA"),
  /** The radians that the lab's own software was asked for. */
  PHASE("rad");

  private final String unit;

  Control(String unit) {
    this.unit = unit;
  }

  /** What a chip of this design is driven by. */
  public static Control of(ChipDesign design) {
    return design.isCurrentDriven() ? MILLIAMPS : VOLTS;
  }

  /** Such as "2.11 V". */
  String describe(double setting) {
    return Text.rounded(setting, 3) + " " + unit;
  }

  public String unit() {
    return unit;
  }

  /** The phase that the design expects of a setting, in units of π. */
  double drive(ChipDesign design, double setting) {
    double step = this == of(design) ? design.dacStep() : 0;
    double share = (step > 0 ? Math.rint(setting / step) * step : setting) / forPi(design);
    return this == PHASE ? share : share * share;
  }

  /** The inverse of {@link #drive}. */
  double setting(ChipDesign design, double drive) {
    return forPi(design) * (this == PHASE ? drive : Math.sqrt(Math.max(0, drive)));
  }

  /**
   * A setting that the electronics can make, no higher than the limit: the nearest step of the
   * design's DAC, or else four decimals, so that logs are short and exact.
   */
  double settable(ChipDesign design, double setting, double limit) {
    double step = this == of(design) ? design.dacStep() : 0;
    if (step == 0) {
      return Math.floor(Math.min(setting, limit) * 1e4) / 1e4;
    }
    return Math.min(
        limit, step * Math.min(Math.rint(setting / step), Math.floor(limit / step + 1e-9)));
  }

  /** The highest setting that the chip is rated for. */
  double rating(ChipDesign design) {
    return switch (this) {
      case VOLTS -> design.maxVolts();
      case MILLIAMPS -> design.maxMilliamps();
      case PHASE -> design.maxRadians();
    };
  }

  /** The setting that the design expects to give a phase of π. */
  public double forPi(ChipDesign design) {
    return switch (this) {
      case VOLTS -> design.piVolts();
      case MILLIAMPS -> 1e3 * design.piVolts() / design.ohms();
      case PHASE -> Math.PI;
    };
  }
}
