package eigenlight.instruments;

/** The meters that a {@link VirtualBench} can serve. It starts as many as the chip's ports need. */
public enum MeterModel {
  /** A Keysight N7744, with four ports. */
  N774X("Keysight Technologies,N7744C", 4, 1),
  /** A Keysight N7745, with eight ports. */
  N7745("Keysight Technologies,N7745C", 8, 1),
  /**
   * An 8164 mainframe, with a dual sensor in each of four slots, behind an adapter from GPIB to
   * TCP.
   */
  HP816X("Agilent Technologies,8164B", 4, 2),
  /** A Thorlabs PM101, with one port. */
  PM101("Thorlabs,PM101", 1, 1),
  /** A Thorlabs PM103, with one port and a peak mode. */
  PM103("Thorlabs,PM103", 1, 1);

  final String identity;
  final int slots;
  final int channelsPerSlot;

  MeterModel(String identity, int slots, int channelsPerSlot) {
    this.identity = identity;
    this.slots = slots;
    this.channelsPerSlot = channelsPerSlot;
  }

  int ports() {
    return slots * channelsPerSlot;
  }

  /** Thorlabs meters are on serial ports, and the others on TCP. */
  boolean isThorlabs() {
    return this == PM101 || this == PM103;
  }
}
