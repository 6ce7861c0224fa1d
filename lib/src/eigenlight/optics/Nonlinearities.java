package eigenlight.optics;

import eigenlight.io.InputException;
import java.util.List;

/** The built-in nonlinearities. Intensities are in the mesh's unit: a fully lit input has 256. */
public final class Nonlinearities {
  private static final String ABSORBER = "saturable-absorber";
  private static final String ELECTRO_OPTIC = "electro-optic";
  private static final String KERR = "self-phase-modulation";
  static final List<String> NAMES = List.of(ABSORBER, ELECTRO_OPTIC, KERR);

  private static final Nonlinearity GRAPHENE =
      Nonlinearity.plain(ABSORBER)
          .parameter("saturable", Absorber.GRAPHENE.saturable())
          .parameter("nonSaturable", Absorber.GRAPHENE.nonSaturable())
          .parameter("saturationIntensity", Absorber.GRAPHENE.saturationIntensity())
          .amplitude(
              Nonlinearities::absorbed,
              (i, p) -> p[0] * p[2] / (2 * Math.pow(p[2] + i, 2) * absorbed(i, p)));

  private Nonlinearities() {}

  /** The paper's saturable absorber. */
  public static Nonlinearity graphene() {
    return GRAPHENE;
  }

  public static Nonlinearity of(Absorber absorber) {
    return GRAPHENE
        .with("saturable", absorber.saturable())
        .with("nonSaturable", absorber.nonSaturable())
        .with("saturationIntensity", absorber.saturationIntensity());
  }

  /**
   * An electro-optic activation: a photodiode on a tap drives an interferometer that the rest of
   * the light passes. With θ = (gain·I + bias) / 2, the field's factor is {@code √(1 − tap)·cos
   * θ·e^(−iθ)}. It needs a detector and an amplifier for every channel.
   *
   * @param tap the fraction of the power that goes to the photodiode
   * @param radiansPerIntensity the gain from the incoming intensity to the interferometer's phase
   * @param biasRadians π blocks weak light, and 0 blocks strong light
   */
  public static Nonlinearity electroOptic(
      double tap, double radiansPerIntensity, double biasRadians) {
    return Nonlinearity.plain(ELECTRO_OPTIC)
        .parameter("tap", tap)
        .parameter("radiansPerIntensity", radiansPerIntensity)
        .parameter("biasRadians", biasRadians)
        .amplitude(
            (i, p) -> Math.sqrt(1 - p[0]) * Math.cos((p[1] * i + p[2]) / 2),
            (i, p) -> -Math.sqrt(1 - p[0]) * Math.sin((p[1] * i + p[2]) / 2) * p[1] / 2)
        .phase((i, p) -> -(p[1] * i + p[2]) / 2, (i, p) -> -p[1] / 2);
  }

  /**
   * The Kerr effect in a lossless waveguide: the phase grows by γ·L·P.
   *
   * @param radiansPerIntensity γ·L times the power of a unit of intensity
   */
  public static Nonlinearity selfPhaseModulation(double radiansPerIntensity) {
    return Nonlinearity.plain(KERR)
        .parameter("radiansPerIntensity", radiansPerIntensity)
        .phase((i, p) -> p[0] * i, (i, p) -> p[0]);
  }

  /** Whether it follows Eq. 1 of the paper, with {@link Absorber}'s three parameters. */
  public static boolean isAbsorber(Nonlinearity nonlinearity) {
    return nonlinearity.name().equals(ABSORBER);
  }

  /** The one that a file names. The file then gives its parameters. */
  static Nonlinearity named(String name, List<Nonlinearity> own) {
    for (Nonlinearity candidate : own) {
      if (candidate.name().equals(name)) {
        return candidate;
      }
    }
    return switch (name) {
      case ABSORBER -> GRAPHENE;
      case ELECTRO_OPTIC -> electroOptic(0.1, 0.03, Math.PI);
      case KERR -> selfPhaseModulation(0.01);
      default ->
          throw new InputException(
              "the nonlinearity '"
                  + name
                  + "' is not one of "
                  + NAMES
                  + "; if it is your own, define it in your script and pass it to load(file, it)");
    };
  }

  private static double absorbed(double intensity, double[] p) {
    return p[2] > 0
        ? Math.sqrt(new Absorber(p[0], p[1], p[2]).transmission(intensity))
        : Double.NaN;
  }
}
