package eigenlight.optics;

/**
 * The time and the energy of one solve, with electronics that were made for the chip. Each pass
 * sets the shifters, waits for them and reads the detectors, and everything is on for the whole
 * time.
 */
public record SolveCost(Network network) {
  // Time constants until a heater is within 0.1% of its step, which is under 0.007 rad.
  private static final double SETTLING = 7;
  // Light in a silicon strip waveguide, of group index 4.2.
  private static final double MICROMETRES_PER_SECOND = 299_792_458e6 / 4.2;

  public double seconds() {
    return settlingSeconds() + flightSeconds() + readingSeconds() + arithmeticSeconds();
  }

  public double settlingSeconds() {
    return network.passes() * 1e-6 * SETTLING * figure(Budget.Key.HEATER_MICROSECONDS);
  }

  /** The light's time from the inputs to the ports, through each section that joins channels. */
  public double flightSeconds() {
    long sections = chip().sections().stream().filter(SolveCost::hasLength).count();
    double micrometres = sections * figure(Budget.Key.SECTION_MICROMETRES);
    return network.passes() * micrometres / MICROMETRES_PER_SECOND;
  }

  /** Averaging for a time T has the noise bandwidth 1 / 2T. */
  public double readingSeconds() {
    return network.passes() * 0.5 / figure(Budget.Key.BANDWIDTH_HERTZ);
  }

  public double arithmeticSeconds() {
    return 1e-9 * network.multiplications() * figure(Budget.Key.MULTIPLY_NANOSECONDS);
  }

  public double joules() {
    return shifterJoules() + laserJoules() + electronicsJoules();
  }

  /**
   * The mean power that holds all the phases. Fabrication gives each heater a random offset, so
   * whatever the model asks, it adds any phase from 0 to 2π alike, and on average draws its Pπ.
   */
  public double staticMilliwatts() {
    boolean given = chip().budget().has(Budget.Key.STATIC_MILLIWATTS);
    return chip().heaters()
        * (given ? figure(Budget.Key.STATIC_MILLIWATTS) : chip().piMilliwatts());
  }

  /** To hold the phases, and to change them for each pass. */
  public double shifterJoules() {
    double changes = (double) network.passes() * chip().heaters();
    return 1e-3 * staticMilliwatts() * seconds()
        + 1e-12 * changes * figure(Budget.Key.SWITCHING_PICOJOULES);
  }

  /** What the laser draws, or 0 if its power is not known. */
  public double laserJoules() {
    double milliwatts = figure(Budget.Key.LASER_MILLIWATTS) / figure(Budget.Key.LASER_EFFICIENCY);
    return knowsLaser() ? 1e-3 * milliwatts * seconds() : 0;
  }

  /** For the drivers, the receivers and the arithmetic. */
  public double electronicsJoules() {
    double milliwatts =
        chip().heaters() * figure(Budget.Key.DRIVER_MILLIWATTS)
            + network.detectors() * figure(Budget.Key.RECEIVER_MILLIWATTS);
    return 1e-3 * milliwatts * seconds()
        + 1e-12 * network.multiplications() * figure(Budget.Key.MULTIPLY_PICOJOULES);
  }

  /** A feed of fields scales its inputs freely, so no laser's power is behind them. */
  public boolean knowsLaser() {
    return network.feed().setsPhases() && chip().budget().has(Budget.Key.LASER_MILLIWATTS);
  }

  private static boolean hasLength(Section section) {
    return !section.shifted().isEmpty() || !section.couplers().isEmpty();
  }

  private ChipDesign chip() {
    return network.chip();
  }

  private double figure(Budget.Key key) {
    return chip().budget().get(key);
  }
}
