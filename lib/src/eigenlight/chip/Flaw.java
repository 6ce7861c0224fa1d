package eigenlight.chip;

/**
 * One way in which a simulated chip differs from its drawing. Typical sizes are plausible for
 * silicon, and are standard deviations as fractions unless a comment says otherwise.
 */
public enum Flaw {
  /** Each heater's phase at 0 V is uniform over this fraction of a turn. */
  PHASE_OFFSET(1),
  PI_POWER(0.03),
  RESISTANCE(0.02),
  /** The rise of a heater's resistance for each Pπ of heating. */
  RESISTANCE_RISE(0.01),
  /** The share of a heater's phase that reaches the next one in its row. */
  CROSSTALK(0.01),
  /** The share that reaches the nearest heaters of the next row. */
  LAYER_CROSSTALK(0.001),
  /** The amplitude of each arm of the mesh. */
  MESH_ARMS(0.02),
  /** The amplitude of each arm of an input's interferometer. */
  INPUT_ARMS(0.005),
  /** The amplitude of each input as a whole. */
  INPUT_LEVELS(0.03),
  /** α_S of each absorber. */
  ABSORBER_DEPTH(0.05),
  /** I_s of each absorber. */
  ABSORBER_SATURATION(0.1),
  DETECTOR_GAIN(0.05),
  /** Noise in proportion to the reading. */
  NOISE(0.005),
  /** Noise as a fraction of one input's full power. */
  NOISE_FLOOR(1e-7),
  /** The scatter of each pair's crosstalk about the smooth law. */
  CROSSTALK_SCATTER(0.1),
  /** The phase that a fully bleached absorber adds, in radians. No twin models it. */
  ABSORBER_PHASE(0.01),
  /** The field that scatters from each input straight to each port. No twin models it. */
  STRAY_LIGHT(2e-5),
  /** The share by which a detector reads low at one input's full power. No twin models it. */
  DETECTOR_COMPRESSION(0.1),
  /** Radians that each phase, and the share that each port's coupling, moves in 1,000 readings. */
  DRIFT(0);

  private final double typical;

  Flaw(double typical) {
    this.typical = typical;
  }

  public double typical() {
    return typical;
  }
}
