package eigenlight.chip;

/**
 * One way in which a simulated chip differs from its drawing. Typical sizes are plausible for
 * silicon, and are standard deviations as fractions unless a comment says otherwise.
 */
public enum Flaw {
  /** Each heater's phase at 0 V, and any other path's, is uniform over this fraction of a turn. */
  PHASE_OFFSET(1),
  PI_POWER(0.03),
  /**
   * The efficiency that all heaters share is uniform within this share of the chip file's guess.
   * The paper's heaters were measured, so its chip has no such error.
   */
  GUESSED_EFFICIENCY(0.25),
  RESISTANCE(0.02),
  /** The rise of a heater's resistance for each Pπ of heating. */
  RESISTANCE_RISE(0.01),
  /** The share of a heater's phase that reaches the next one in its row. */
  CROSSTALK(0.01),
  /** The share that reaches the nearest heaters of the next row. */
  LAYER_CROSSTALK(0.001),
  /** The amplitude of each arm of a narrowing or widening layer, or of a multiport coupler. */
  MESH_ARMS(0.02),
  /** Each 50:50 coupler's angle, in radians about π/4. */
  COUPLER_SPLIT(0.02),
  /** The mean share of the amplitude that each waveguide loses in a layer of couplers. */
  WAVEGUIDE_LOSS(0.003),
  /** The share of the amplitude that a shifter before a coupler loses per Pπ. No twin models it. */
  HEATED_LOSS(0.0005),
  /** The share of the field that a closed input lets through. */
  SWITCH_LEAK(0.003),
  /** The amplitude of each arm of an input's interferometer. */
  INPUT_ARMS(0.005),
  /** The amplitude of each input as a whole. */
  INPUT_LEVELS(0.03),
  /** α_S of each absorber, or each parameter of another nonlinear element. */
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
  /** The share by which a detector reads low at one input's full power. */
  DETECTOR_COMPRESSION(0.1),
  /** Radians that each phase, and the share that each port's coupling, moves in 1,000 readings. */
  DRIFT(0),
  /** The same as a random walk, in place of a steady change. */
  RANDOM_DRIFT(0);

  private final double typical;

  Flaw(double typical) {
    this.typical = typical;
  }

  public double typical() {
    return typical;
  }
}
