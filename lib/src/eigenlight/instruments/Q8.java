package eigenlight.instruments;

import java.nio.ByteBuffer;

/** The binary frames of Qontrol's eight-channel modules: the Q8iv, Q8a, Q8b and Q8bi. */
final class Q8 {
  static final int CHANNELS = 8;

  /** A module's place in the chain is reported in at most three digits. */
  static final int HIGHEST_CHANNEL = 1000 * CHANNELS - 1;

  // Bits of a frame's header. The lowest makes the count of ones even.
  static final int FRAME = 0x80;
  static final int VECTOR = 0x02;

  private Q8() {}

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
