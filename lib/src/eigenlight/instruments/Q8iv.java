package eigenlight.instruments;

import java.nio.ByteBuffer;

/** The Qontrol Q8iv's ratings and binary frames. */
final class Q8iv {
  static final String TYPE = "Q8iv";
  static final int CHANNELS = 8;
  static final int FULL_WORD = 0xFFFF;

  // Bits of a frame's header. The lowest makes the count of ones even.
  static final int FRAME = 0x80;
  static final int VECTOR = 0x02;

  private Q8iv() {}

  /** What a channel can be told. The ordinal is the binary command index. */
  enum Setting {
    V(12, "V"),
    I(24, "mA"),
    VMAX(12, "V"),
    IMAX(24, "mA");

    final double fullScale;
    final String unit;

    Setting(double fullScale, String unit) {
      this.fullScale = fullScale;
      this.unit = unit;
    }

    /** Truncates, so that a value within a limit is still within it on the wire. */
    int word(double value) {
      if (!(value >= 0 && value <= fullScale)) {
        throw new IllegalArgumentException(value + " " + unit + " is beyond full scale");
      }
      return (int) (value / fullScale * FULL_WORD);
    }

    double value(int word) {
      return word * fullScale / FULL_WORD;
    }
  }

  /** The frame that sets all of one module's channels, from the chain's list of words. */
  @SuppressWarnings("EnumOrdinal")
  static byte[] vector(Setting setting, int module, int[] words) {
    int first = module * CHANNELS;
    ByteBuffer frame = ByteBuffer.allocate(7 + 2 * CHANNELS);
    frame.put((byte) (FRAME | VECTOR)).put((byte) setting.ordinal());
    frame.put((byte) 0).putShort((short) first).putShort((short) CHANNELS);
    for (int channel = first; channel < first + CHANNELS; channel++) {
      frame.putShort((short) words[channel]);
    }
    return frame.array();
  }
}
