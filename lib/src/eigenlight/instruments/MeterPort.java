package eigenlight.instruments;

import eigenlight.io.InputException;
import eigenlight.io.Text;

/**
 * An optical input of a meter, counted from 1 as on its front panel.
 *
 * @param number the port, or the slot of a mainframe
 * @param channel 1, or 2 for the second input of a dual sensor in a mainframe
 */
record MeterPort(int number, int channel) {
  /** From a bench file's number: 3 is port or slot 3, and 3.2 is channel 2 of slot 3. */
  static MeterPort of(double written) {
    int tenths = (int) Math.round(written * 10);
    InputException.require(
        written >= 1 && written < 100 && written == tenths / 10.0 && tenths % 10 <= 2,
        "'ports' takes a meter's port from 1 up, or a slot and channel such as 3.2, not "
            + Text.brief(written));
    return new MeterPort(tenths / 10, Math.max(1, tenths % 10));
  }

  @Override
  public String toString() {
    return number + (channel == 1 ? "" : "." + channel);
  }
}
